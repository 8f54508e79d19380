"""The names and figures of scores, as every report prints them."""

from rsttree.eval.labelling import AS_WRITTEN
from rsttree.eval.report import Report
from rsttree.eval.scores import ASPECTS, Score

NOTHING = "-"
METRIC_TITLES = {"parseval": "Parseval", "rst_parseval": "RST-Parseval", "strict": "Strict", "nary": "N-ary"}
MEASURE_TITLES = {
    **{f"{metric}.{aspect}": f"{title} {aspect}" for metric, title in METRIC_TITLES.items() for aspect in ASPECTS},
    "uas": "UAS",
    "las": "LAS",
    "segmentation": "Segmentation",
}


def percent(score: Score, part: str = "f1") -> str:
    """A score to one decimal, or a dash where neither side had anything to score."""
    return f"{getattr(score, part):.1f}" if score.gold or score.predicted else NOTHING


def describe(report: Report, edus: bool = True) -> str:
    """One sentence on what was scored."""
    count = len(report.documents)
    labels = "labels as written" if report.classes == AS_WRITTEN.name else f"coarse classes ({report.classes})"
    units = f"{'gold' if report.has_gold_edus else 'predicted'} EDUs, " if edus else ""
    return f"{count} document{'s' * (count != 1)}, {units}{labels}, {report.averaging} average"
