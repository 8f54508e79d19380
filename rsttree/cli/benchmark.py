"""`rsttree benchmark`."""

import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rsttree.cli import scoring
from rsttree.cli.parse import DeviceOption
from rsttree.errors import RstError
from rsttree.files import write_atomically

if TYPE_CHECKING:
    from rsttree.benchmark.results import Benchmark

_WRITERS = {
    "terminal": ("tables", "terminal_report"),
    "md": ("tables", "markdown_report"),
    "json": ("tables", "json_report"),
    "html": ("html", "html_report"),
}
_SUFFIXES = {".html": "html", ".htm": "html", ".md": "md", ".markdown": "md", ".json": "json", ".txt": "terminal"}


def command(
    corpus: Annotated[Path, typer.Argument(help="A treebank's folder, or a folder of tree files.")],
    systems: Annotated[
        list[str], typer.Option("--model", "-m", help="A model, or a folder of predictions. May be repeated.")
    ],
    outputs: Annotated[
        list[Path] | None, typer.Option("--output", "-o", help="A .html, .md, .json or .txt report. May be repeated.")
    ] = None,
    to: Annotated[Literal["terminal", "md", "json", "html"], typer.Option(help="What to print.")] = "terminal",
    partition: Annotated[str, typer.Option(help="test, dev, train, all, or another that the corpus has.")] = "test",
    device: DeviceOption = "auto",
    labels: scoring.Labels = "coarse",
    classes: scoring.Classes = None,
    average: scoring.Average = "micro",
    branching: scoring.Branching = "right",
    scheme: scoring.Scheme = "li",
    no_label_check: scoring.NoLabelCheck = False,
    seed: scoring.Seed = 0,
) -> None:
    """Compare models and other tools' predictions on a corpus: accuracy, speed and size."""
    from rsttree.benchmark.running import run_benchmark

    kinds = {path: _kind(path) for path in outputs or []}
    scorer = scoring.scorer(labels, classes, average, branching, scheme, no_label_check)
    announce = partial(print, "running", file=sys.stderr, flush=True)
    result = run_benchmark(corpus, systems, partition, device=device, seed=seed, scorer=scorer, announce=announce)
    try:
        for path, kind in kinds.items():
            write_atomically(path, _report(result, kind))
    finally:  # a report that cannot be written must not cost the whole run
        print(_report(result, to), end="")


def _kind(path: Path) -> str:
    if path.suffix.lower() not in _SUFFIXES or path.is_dir():
        raise RstError(f"{path}: cannot write a report there; name a file that ends in .html, .md, .json or .txt")
    return _SUFFIXES[path.suffix.lower()]


def _report(result: "Benchmark", kind: str) -> str:
    module, function = _WRITERS[kind]
    return str(getattr(import_module(f"rsttree.benchmark.{module}"), function)(result))
