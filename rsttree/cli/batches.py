"""The options, progress bar and exit status that `convert`, `parse` and `segment` share."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from rsttree.batch import Batch, Settings, Task
from rsttree.batch.inputs import count_documents
from rsttree.core.dependency import Scheme
from rsttree.formats import READABLE, WRITABLE, Item

Inputs = Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")]
Output = Annotated[
    str | None,
    typer.Option(
        "--output", "-o", metavar="OUT", help="A file for one input, else a folder. Default: standard output."
    ),
]
To = Annotated[
    str | None, typer.Option("--to", metavar="FORMAT", help=f"{', '.join(WRITABLE)}. Default: OUT's extension.")
]
From = Annotated[
    str | None,
    typer.Option("--from", metavar="FORMAT", help=f"{', '.join(READABLE)}. Default: each input's extension."),
]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The inputs' encoding. Default: detected.")]
SchemeOption = Annotated[Scheme, typer.Option("--scheme", help="How rsd attaches the members of a multinuclear node.")]
Resume = Annotated[bool, typer.Option("--resume", help="Keep what an earlier run wrote, unless its input has changed.")]

_SECONDS_BETWEEN_LOG_LINES = 10


def run(settings: Settings, start: Callable[[Item], Task], resume: bool) -> None:
    batch = Batch(settings, start, _emit, resume)
    with _progress_bar(batch):
        batch.run()
    if batch.done > 1 and (batch.failed or settings.output):
        counts = {"written": batch.written, "kept from before": batch.kept, "failed": batch.failed}
        print(", ".join(f"{count:,} {outcome}" for outcome, count in counts.items() if count), file=sys.stderr)
    if batch.failed:
        raise typer.Exit(1)


def _emit(text: str) -> None:
    print(text, end="", flush=True)


@contextmanager
def _progress_bar(batch: Batch) -> Iterator[None]:
    """A live bar on a terminal that the output does not use, or a line now and then in a log."""
    total = count_documents(batch.sources)
    if total in (0, 1) or (not batch.settings.output and sys.stdout.isatty()):
        yield
    elif not sys.stderr.isatty():
        batch.on_progress = _progress_log(total)
        yield
    else:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        columns = BarColumn(), MofNCompleteColumn(), "documents", TimeRemainingColumn()
        console = Console(stderr=True, soft_wrap=True, markup=False, highlight=False, emoji=False)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("", total=total)
            batch.on_progress = lambda done: bar.update(task, completed=done)
            yield


def _progress_log(total: int | None) -> Callable[[int], None]:
    last = time.monotonic()

    def note(done: int) -> None:
        nonlocal last
        if done > 1 and time.monotonic() - last >= _SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            print(f"{done:,}{f' of {total:,}' if total else ''} documents", file=sys.stderr)

    return note
