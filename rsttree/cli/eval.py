"""`rsttree eval`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rsttree.cli import scoring
from rsttree.eval import Report
from rsttree.eval.inputs import read_gold, read_predictions
from rsttree.eval.scores import ASPECTS
from rsttree.eval.wording import MEASURE_TITLES, describe, percent
from rsttree.render.table import Table

if TYPE_CHECKING:
    from rsttree.eval.significance import Difference, Interval

_PARTS = ("precision", "recall", "f1")


class Breakdown(StrEnum):
    RELATION = "relation"
    NUCLEARITY = "nuclearity"
    LEVEL = "level"
    LENGTH = "length"


def command(
    gold: Annotated[Path, typer.Argument(help="A tree file, a folder of them, or a treebank's folder.")],
    predicted: Annotated[Path, typer.Argument(help="A tree file, or a folder whose files have the gold stems.")],
    labels: scoring.Labels = "coarse",
    as_json: Annotated[bool, typer.Option("--json", help="Print every score and breakdown as JSON.")] = False,
    by: Annotated[list[Breakdown] | None, typer.Option(help="Add a breakdown. May be repeated.")] = None,
    intervals: Annotated[bool, typer.Option("--intervals", help="Add 95% bootstrap intervals.")] = False,
    compare: Annotated[Path | None, typer.Option(help="A second system's predictions, for a paired test.")] = None,
    classes: scoring.Classes = None,
    average: scoring.Average = "micro",
    branching: scoring.Branching = "right",
    scheme: scoring.Scheme = "li",
    no_label_check: scoring.NoLabelCheck = False,
    partition: Annotated[str | None, typer.Option(help="Read GOLD as a corpus and score this partition.")] = None,
    seed: scoring.Seed = 0,
    format: Annotated[str | None, typer.Option("--from", help="The format of .txt, .xml and unknown files.")] = None,
    encoding: Annotated[str | None, typer.Option(help="The encoding of all the files.")] = None,
) -> None:
    """Score any parser's trees against gold trees."""
    score = scoring.scorer(labels, classes, average, branching, scheme, no_label_check)
    trees, exactly = read_gold(gold, partition, seed, format, encoding)
    report, *other = (
        score(trees, read_predictions(path, trees, exactly, format, encoding))
        for path in filter(None, [predicted, compare])
    )
    bounds: dict[str, Interval] | None = None
    differences: dict[str, Difference] | None = None
    if intervals or other:
        from rsttree.eval.significance import confidence_intervals, paired_test  # numpy is slow to import

        bounds = confidence_intervals(report) if intervals else None
        differences = paired_test(report, other[0]) if other else None
    if as_json:
        print(json.dumps(_as_dict(report, bounds, differences), indent=2, ensure_ascii=False))
        return
    blocks = [_scores(report, bounds, differences).as_text(), *(_breakdown(report, kind) for kind in by or [])]
    if differences:
        blocks.insert(1, f"A difference is {predicted} minus {compare}. A star marks p < 0.05.")
    print(describe(report), *blocks, f"signature: {report.signature}", sep="\n\n")


def _as_dict(
    report: Report, bounds: "dict[str, Interval] | None", differences: "dict[str, Difference] | None"
) -> dict[str, Any]:
    result = report.as_dict()
    if bounds is not None:
        result["intervals"] = bounds
    if differences is not None:
        result["comparison"] = {measure: difference.as_dict() for measure, difference in differences.items()}
    return result


def _scores(report: Report, bounds: "dict[str, Interval] | None", differences: "dict[str, Difference] | None") -> Table:
    header = ["", "P", "R", "F1", *["95% interval"] * bool(bounds), *["Difference", "p"] * bool(differences)]
    rows = []
    for measure, title in MEASURE_TITLES.items():
        row = [title, *(percent(report.score(measure), part) for part in _PARTS)]
        if bounds:
            row.append(str(bounds[measure]))
        if differences:
            row += [str(differences[measure]), f"{differences[measure].p_value:.3f}"]
        rows.append(row)
    return Table(header, rows)


def _breakdown(report: Report, kind: Breakdown) -> str:
    if kind in (Breakdown.RELATION, Breakdown.NUCLEARITY):
        header = ["P", "R", "F1", "Gold", "Predicted"]
        rows = [
            [name, *(percent(score, part) for part in _PARTS), str(score.gold), str(score.predicted)]
            for name, score in (report.by_relation if kind is Breakdown.RELATION else report.by_nuclearity).items()
        ]
    else:
        header = [*map(str.capitalize, ASPECTS), "Gold"]
        rows = [
            [name, *(percent(getattr(scores, aspect)) for aspect in ASPECTS), str(scores.span.gold)]
            for name, scores in (report.by_level if kind is Breakdown.LEVEL else report.by_length).items()
        ]
    if not rows and kind is Breakdown.LEVEL:
        return "No scores by level: neither side marks sentences or paragraphs, as json and conllu files can."
    return Table([kind.capitalize(), *header], rows).as_text()
