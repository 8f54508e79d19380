"""A benchmark as one self-contained page: the tables, breakdowns, and every document's trees beside gold."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from rsttree.benchmark.results import CONDITIONS, Benchmark, Run
from rsttree.benchmark.tables import blocks_of, signatures_of
from rsttree.core.relations import KNOWN_CLASSES
from rsttree.eval.counting import LENGTHS
from rsttree.eval.labelling import AS_WRITTEN
from rsttree.eval.scores import Score, score
from rsttree.eval.wording import percent
from rsttree.render.differences import compare
from rsttree.render.html import comparison_data, templates, tree_data
from rsttree.render.scatter import Point, Scatter, scatter
from rsttree.render.text import printable


class _Column(NamedTuple):
    """One run. `series` is the number of its system, which picks its colour."""

    condition: str
    system: str
    series: int
    run: Run


class _Row(NamedTuple):
    name: str
    gold: int
    scores: Sequence[Score | None]


def html_report(result: Benchmark) -> str:
    """The page holds the text of every document, so it falls under the corpus's licence."""
    columns = [
        _Column(title, printable(system.name), series, system.runs[condition])
        for condition, title in CONDITIONS.items()
        for series, system in enumerate(result.systems)
        if condition in system.runs
    ]
    lengths = _rows(columns, lambda run: {band: scores.full for band, scores in run.report.by_length.items()})
    page = templates().get_template("benchmark/templates/report.html")
    return page.render(
        title=printable(f"Benchmark on {result.corpus} {result.partition}"),
        summary=blocks_of(result),
        signatures=signatures_of(result),
        columns=columns,
        conditions=Counter(column.condition for column in columns),
        plots=_speed_plots(columns),
        relations=_rows(columns, lambda run: run.report.by_relation),
        genres=_rows(columns, lambda run: {genre: report.parseval.full for genre, report in run.by_genre.items()}),
        lengths=[row for band in LENGTHS.values() for row in lengths if row.name == band],
        documents=_documents(columns),
        matrices=[_confusion(column.run) for column in columns],
        trees=_trees(result, columns),
        by_class=columns[0].run.report.classes in KNOWN_CLASSES,
        percent=percent,
    )


def _rows(columns: list[_Column], breakdown: Callable[[Run], Mapping[str, Score]]) -> list[_Row]:
    """A row for each group that any run has, in the order in which they come."""
    scores = [breakdown(column.run) for column in columns]
    names = dict.fromkeys(name for groups in scores for name in groups)
    return [
        _Row(
            printable(name),
            max(groups[name].gold for groups in scores if name in groups),
            [groups.get(name) for groups in scores],
        )
        for name in names
    ]


def _documents(columns: list[_Column]) -> list[_Row]:
    rows = []
    for counts in zip(*(column.run.report.documents for column in columns), strict=True):
        scores = [score([document.counts["parseval", "full"]]) for document in counts]
        rows.append(_Row(printable(counts[0].name), scores[0].gold, scores))
    return rows


def _speed_plots(columns: list[_Column]) -> dict[str, Scatter]:
    """A plot for each condition under which something was timed."""
    points: dict[str, list[Point]] = {}
    for condition, _, series, run in columns:
        if run.words_per_second:
            f1 = run.report.parseval.full.f1
            low, high = run.intervals.get("parseval.full", (f1, f1))
            points.setdefault(condition, []).append(Point(series, run.words_per_second, f1, low, high))
    return {condition: scatter(found) for condition, found in points.items()}


def _confusion(run: Run) -> tuple[list[str], list[list[int]]]:
    """The relations, commonest in gold first, and the counts with a row for each gold relation."""
    counts = run.report.confusion
    used = {*counts, *(name for row in counts.values() for name in row)}
    names = [name for name in run.report.by_relation if name in used]
    return list(map(printable, names)), [[counts.get(gold, {}).get(name, 0) for name in names] for gold in names]


def _trees(result: Benchmark, columns: list[_Column]) -> list[dict[str, Any]]:
    """For each document its gold tree, once, and for each run the prediction and the marks on both."""
    classes = KNOWN_CLASSES.get(columns[0].run.report.classes, AS_WRITTEN)
    documents = []
    for number, gold in enumerate(result.gold):
        pairs = [compare(gold, column.run.predicted[number], classes.class_of) for column in columns]
        runs = [(comparison_data(ours), tree_data(theirs.tree) | comparison_data(theirs)) for ours, theirs in pairs]
        documents.append({"gold": tree_data(gold), "runs": runs})
    return documents
