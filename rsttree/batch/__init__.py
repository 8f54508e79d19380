"""Many documents through one task: read one by one, processed in a stream, and written as they are ready."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rsttree import formats
from rsttree.batch.inputs import STDIN, Job, find_sources, read_jobs
from rsttree.batch.outputs import Files, Output, Printed, choose_format, needs_folder
from rsttree.core.dependency import Scheme
from rsttree.errors import RstError, log
from rsttree.files import check_encoding
from rsttree.formats import Item
from rsttree.formats.losses import Feature, report_losses


class Task(NamedTuple):
    """`prepare` takes one item and may refuse it. `process` maps prepared items to results, lazily, in order."""

    prepare: Callable[[Item], Any]
    process: Callable[[Iterable[Any]], Iterable[Item]] = iter


@dataclass(frozen=True)
class Settings:
    """What the command line's options say. `task` describes the task, so that a run resumes only its like."""

    inputs: Sequence[str]
    output: str | None = None
    to: str | None = None
    input_format: str | None = None
    encoding: str | None = None
    scheme: Scheme = "li"
    default_format: str = "terminal"
    takes_text: bool = True
    task: str = ""


class _Pending(NamedTuple):
    job: Job
    target: Path | None
    prepared: Any


class Batch:
    """One run. A document that fails is logged as an error and counted, and the others go on.

    `start` is called once, with the first document that is read, so that bad input never waits for a model.
    `emit` takes the output where there is no output path.
    """

    def __init__(self, settings: Settings, start: Callable[[Item], Task], emit: Callable[[str], object], resume: bool):
        self.settings, self.start = settings, start
        self.written = self.kept = self.failed = 0
        self.on_progress: Callable[[int], object] = lambda done: None
        self._lost = Feature(0)
        self._task: Task | None = None
        output = None if settings.output == STDIN else settings.output
        check_encoding(settings.encoding)
        self.format = choose_format(settings.to, output, settings.default_format)
        reading = formats.input_format(settings.input_format) if settings.input_format else None
        path = Path(output) if output else None
        self.sources = find_sources(settings.inputs, reading, path, settings.takes_text, self._fail)
        self._output: Output
        if path and path.exists() and not (path.is_file() or path.is_dir()):  # a pipe or a device
            output, emit = None, path.open("w", encoding="utf-8", newline="", buffering=1).write
        if output:
            several = len(settings.inputs) > 1 or Path(settings.inputs[0]).is_dir()
            is_folder = needs_folder(output, self.format, several)
            self._output = Files(output, self.format, self.sources, is_folder, repr(settings), resume)
        else:
            headings = not settings.to or self.format.name == "terminal"
            self._output = Printed(emit, self.format, len(self.sources) > 1, headings)

    @property
    def done(self) -> int:
        return self.written + self.kept + self.failed

    def run(self) -> None:
        admitted = self._admitted()
        while (first := next(admitted, None)) is not None:
            self._stream(first, admitted)
        self._output.finish()
        report_losses(self.format.name, self._lost)

    def _admitted(self) -> Iterator[_Pending]:
        for source in self.sources:
            for job in read_jobs(source, self.settings.encoding, self._fail):
                target = self._output.admit(job)
                self._task = self._task or self.start(job.item)
                try:
                    prepared = self._task.prepare(job.item)
                    is_done = self._output.is_done(job, target)
                except RstError as error:
                    self._fail(f"{job}: {error}")
                    continue
                if is_done:
                    self.kept += 1
                    self.on_progress(self.done)
                else:
                    yield _Pending(job, target, prepared)

    def _stream(self, first: _Pending, admitted: Iterator[_Pending]) -> None:
        """Process documents until they run out or the task fails. Then find the culprit by taking them one by one."""
        assert self._task
        waiting, refusals = deque([first]), []

        def prepared() -> Iterator[Any]:
            yield first.prepared
            try:
                for pending in admitted:
                    waiting.append(pending)
                    yield pending.prepared
            except Exception as error:  # not the task's failure, so it ends the run
                refusals.append(error)

        try:
            for result in self._task.process(prepared()):
                self._write(waiting.popleft(), result)
        except (RstError, RuntimeError, MemoryError):
            for pending in waiting:
                try:
                    (result,) = self._task.process([pending.prepared])
                except (RstError, RuntimeError, MemoryError) as error:
                    self._fail(f"{pending.job}: {str(error) or 'out of memory'}")
                else:
                    self._write(pending, result)
        if refusals:
            raise refusals[0]

    def _write(self, pending: _Pending, result: Item) -> None:
        job = pending.job
        id = job.source.name.encode(errors="replace").decode() if job.part is None else job.part
        try:
            text, lost = formats.serialize(result, self.format, self.settings.scheme, id)
        except RstError as error:
            self._fail(f"{job}: {error}")
            return
        self._output.write(job, pending.target, text)
        self._lost |= lost
        self.written += 1
        self.on_progress(self.done)

    def _fail(self, message: str) -> None:
        log.error("%s", message)
        self.failed += 1
        self.on_progress(self.done)
