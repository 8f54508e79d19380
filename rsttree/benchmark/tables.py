"""A benchmark as text for the terminal, as Markdown, or as JSON."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from rsttree.benchmark.results import CONDITIONS, Benchmark, Condition, Cost, Run
from rsttree.eval import Report
from rsttree.eval.significance import SIGNIFICANCE_LEVEL
from rsttree.eval.wording import MEASURE_TITLES, NOTHING, describe, percent
from rsttree.render.table import Table, escape_markdown
from rsttree.render.text import printable

_Subject = TypeVar("_Subject")
_SHOWN = [measure for measure in MEASURE_TITLES if not measure.startswith(("strict", "nary"))]
_COSTS: dict[str, Callable[[Cost], str | None]] = {
    "Device": lambda cost: cost.device,
    "Load time (s)": lambda cost: f"{cost.load_seconds:.1f}",
    "Peak memory (MB)": lambda cost: _whole(cost.peak_memory_mb),
    "Peak GPU memory (MB)": lambda cost: _whole(cost.peak_gpu_memory_mb),
    "Parameters (millions)": lambda cost: f"{cost.parameters / 1e6:,.1f}",
    "Model folder (MB)": lambda cost: f"{cost.folder_mb:,.1f}",
}


def terminal_report(result: Benchmark) -> str:
    blocks = [printable(block) if isinstance(block, str) else block.as_text() for block in blocks_of(result)]
    return "\n\n".join([*blocks, "\n".join(f"signature: {signature}" for signature in signatures_of(result))]) + "\n"


def markdown_report(result: Benchmark) -> str:
    """The terminal's tables, and the scores by genre."""
    blocks = blocks_of(result)
    if result.genres:
        blocks += ["Parseval full by genre.", _genres(result)]
    texts = [escape_markdown(block) if isinstance(block, str) else block.as_markdown() for block in blocks]
    return "\n\n".join([*texts, *(f"Signature: `{signature}`" for signature in signatures_of(result))]) + "\n"


def json_report(result: Benchmark) -> str:
    return json.dumps(result.as_dict(), indent=2, ensure_ascii=False) + "\n"


def blocks_of(result: Benchmark) -> list[str | Table]:
    report = next(iter(result.systems[0].runs.values())).report
    blocks: list[str | Table] = [
        f"{result.corpus} {result.partition}: {describe(report, edus=False)}, {result.words:,} words.",
        _scores(result),
        f"F1, with 95% intervals where there are several documents. Measured on {result.machine}.",
    ]
    if result.comparisons:
        note = f"Differences in F1. A star marks p < {SIGNIFICANCE_LEVEL} in a paired permutation test."
        blocks += [_differences(result), note]
    return blocks


def _scores(result: Benchmark) -> Table:
    """A column for each system, so that the table stays narrow however many measures there are."""
    rows: list[list[str]] = []
    for condition, runs in _runs(result).items():
        rows.append([CONDITIONS[condition]])
        for measure in _measures(condition):
            rows += _row(MEASURE_TITLES[measure], runs, partial(_with_interval, measure))
        fine = [run.fine if run else None for run in runs]
        rows += _row("Parseval full, fine labels", fine, _full)
        rows += _row("Words a second", runs, lambda run: _whole(run.words_per_second))
    costs = [system.cost for system in result.systems]
    rows += [["Cost"]] * any(costs)
    for title, figure in _COSTS.items():
        rows += _row(title, costs, figure)
    return Table(["", *(system.name for system in result.systems)], rows)


def _differences(result: Benchmark) -> Table:
    """A row for each pair of systems, on the headline measures."""
    columns = {"parseval.span": "Span", "parseval.nuclearity": "Nuc.", "parseval.relation": "Rel."}
    columns |= {"parseval.full": "Full", "rst_parseval.full": "RST full", "uas": "UAS", "las": "LAS"}
    columns |= {"segmentation": "Seg."}
    rows: list[list[str]] = []
    for condition, title in CONDITIONS.items():
        pairs = [pair for pair in result.comparisons if pair.condition == condition]
        rows += [[title]] * bool(pairs)
        for pair in pairs:
            cells = [str(pair.differences[name]) if name in _measures(condition) else NOTHING for name in columns]
            rows.append([f"{pair.first} − {pair.second}", *cells])
    return Table(["", *columns.values()], rows)


def _genres(result: Benchmark) -> Table:
    rows: list[list[str]] = []
    for condition, runs in _runs(result).items():
        rows.append([CONDITIONS[condition]])
        for genre in sorted(set(result.genres.values())):
            rows += _row(genre, [run.by_genre[genre] if run else None for run in runs], _full)
    return Table(["", *(system.name for system in result.systems)], rows)


def _runs(result: Benchmark) -> dict[Condition, list[Run | None]]:
    runs = {condition: [system.runs.get(condition) for system in result.systems] for condition in CONDITIONS}
    return {condition: found for condition, found in runs.items() if any(found)}


def _measures(condition: Condition) -> list[str]:
    return [measure for measure in _SHOWN if measure != "segmentation" or condition == "raw_text"]


def _row(title: str, subjects: Sequence[_Subject | None], figure: Callable[[_Subject], str | None]) -> list[list[str]]:
    """One row, or none if no system has a figure for it."""
    cells = [None if subject is None else figure(subject) for subject in subjects]
    return [[title, *(cell or NOTHING for cell in cells)]] if any(cells) else []


def _full(report: Report) -> str:
    return percent(report.parseval.full)


def _with_interval(measure: str, run: Run) -> str:
    f1 = percent(run.report.score(measure))
    return f"{f1} ({run.intervals[measure]})" if run.intervals and f1 != NOTHING else f1


def _whole(number: float | None) -> str | None:
    return None if number is None else f"{number:,.0f}"


def signatures_of(result: Benchmark) -> list[str]:
    return sorted({run.report.signature for system in result.systems for run in system.runs.values()})
