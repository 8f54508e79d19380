"""Li & Xiao's (2020) Tables 2 and 3 on GUM: each variant of the transition parser, on gold EDUs.

python benchmarks/transition_tables.py gum/

Every variant is scored against the same right-binarised gold. The n-ary scores are against the trees as annotated.
"""

import argparse
from pathlib import Path

from rsttree.corpora import Corpus, load_corpus
from rsttree.eval import Report, evaluate
from rsttree.eval.significance import paired_test
from rsttree.parsers.registry import make_config
from rsttree.parsers.transition.parser import TransitionParser, as_met_later, open_syntax
from rsttree.render.table import Table

ROWS = {
    "Two stages": "two-stage",
    "Two stages†": "two-stage-refined",
    "Separate†": "separate",
    "Binary†": "binary",
    "Multi†": "multi",
    "en-transition": "en-transition",
}
COMPARISONS = [
    ("Two stages†", "Two stages"),
    ("Separate†", "Two stages†"),
    ("Binary†", "Two stages†"),
    ("Multi†", "Two stages†"),
    ("Multi†", "Binary†"),
    ("en-transition", "Multi†"),
]
ASPECTS = {"S": "span", "N": "nuclearity", "R": "relation", "F": "full"}
METRICS = {"RST": "rst_parseval", "Parseval": "parseval", "n-ary": "nary"}
RELATIONS = {"Joint": "joint", "Same-Unit": "same-unit", "Topic": "topic"}


def score_variants(corpus: Corpus, partitions: list[str], syntax: str) -> dict[str, dict[str, Report]]:
    analyser = open_syntax(syntax, "cpu")
    analyser.remember()
    reports = {partition: {} for partition in partitions}
    for row, preset in ROWS.items():
        parser = TransitionParser.trained(make_config(TransitionParser, preset, {}), corpus.train, analyser)
        for partition in partitions:
            gold = corpus.partition(partition)
            reports[partition][row] = evaluate(gold, parser.parse([as_met_later(tree.document) for tree in gold]))
    return reports


def table_2(reports: dict[str, Report]) -> Table:
    measures = {f"{m} {a}": f"{metric}.{aspect}" for m, metric in METRICS.items() for a, aspect in ASPECTS.items()}
    rows = [[row, *(f"{report.f1(measure):.1f}" for measure in measures.values())] for row, report in reports.items()]
    return Table(["", *measures], rows)


def table_3(reports: dict[str, Report]) -> Table:
    scores = {row: report.by_relation for row, report in reports.items()}
    rows = [
        [row, *(f"{by[name].f1:.1f}" if name in by else "" for name in RELATIONS.values())]
        for row, by in scores.items()
    ]
    return Table(["", *RELATIONS], rows)


def differences(reports: dict[str, Report]) -> Table:
    """A star marks p < 0.05 in a paired test over documents."""
    measures = {f"Parseval {a}": f"parseval.{aspect}" for a, aspect in ASPECTS.items()} | {"n-ary F": "nary.full"}
    rows = []
    for first, second in COMPARISONS:
        tests = paired_test(reports[first], reports[second])
        rows.append([f"{first} less {second}", *(str(tests[measure]) for measure in measures.values())])
    return Table(["", *measures], rows)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("corpus", type=Path)
    arguments.add_argument("--partitions", nargs="+", default=["test", "dev"])
    arguments.add_argument("--syntax", default="en-transition")
    options = arguments.parse_args()
    for partition, reports in score_variants(load_corpus(options.corpus), options.partitions, options.syntax).items():
        for title, table in ("Table 2", table_2), ("Table 3", table_3), ("Differences", differences):
            print(f"### {title}, {partition}\n\n{table(reports).as_markdown()}\n")


if __name__ == "__main__":
    main()
