"""Where each document's output goes, and whether an earlier run has already put it there."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from rsttree import formats
from rsttree.batch.inputs import Job, Source
from rsttree.batch.journal import Journal
from rsttree.errors import RstError, log
from rsttree.files import write_atomically
from rsttree.formats import Format

_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f/\\:*?"<>|]|\A\.')
_LONGEST_NAME = 200  # bytes


class Output:
    """Each job is first admitted, then written, both in input order."""

    def admit(self, job: Job) -> Path | None:
        """The job's file, if it goes to one. An `RstError` from here ends the run."""
        return None

    def is_done(self, job: Job, target: Path | None) -> bool:
        return False

    def write(self, job: Job, target: Path | None, text: str) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Called only if the run reaches its end."""


class Printed(Output):
    """Standard output. Several documents need a format that holds many, or else headings between them."""

    def __init__(self, emit: Callable[[str], object], format: Format, several: bool, headings: bool) -> None:
        self.emit, self.format, self.several, self.headings, self.gap = emit, format, several, headings, ""

    def admit(self, job: Job) -> None:
        if (self.several or not job.alone) and not self.format.holds_many and not self.headings:
            raise _only_one(self.format)

    def write(self, job: Job, target: Path | None, text: str) -> None:
        if (self.several or not job.alone) and not self.format.holds_many:
            text, self.gap = f"{self.gap}==> {job} <==\n{text}", "\n"
        self.emit(text)


class Files(Output):
    """One file, or a folder like the inputs'. In a format that holds many, an input's documents stay together."""

    def __init__(self, given: str, format: Format, sources: Sequence[Source], is_folder: bool, run: str, resume: bool):
        self.path, self.format, self.sources, self.is_folder = Path(given), format, sources, is_folder
        self.run, self.resume = run, resume
        self.inputs = {_identity(Path("/dev/stdin") if source.is_stdin else source.path) for source in sources}
        self.inputs.discard(None)
        self.names: set[str] = set()
        self.shared: dict[Path, Path] = {}  # from an input to the file for all its documents
        self.journals: dict[Path, Journal] = {}
        self.latest = self.path
        if not is_folder:
            self._check(self.path)
        elif self.path.exists() and not self.path.is_dir():
            raise RstError(f"{given} is a file, but these inputs need a folder; choose another output")

    def admit(self, job: Job) -> Path:
        if not (self.is_folder or job.alone or self.format.holds_many):
            if self.path.suffix or self.path.exists():
                raise _only_one(self.format)
            self.is_folder = True
        if not self.is_folder:
            return self.path
        beside = self.path / (job.source.name.removesuffix(job.source.path.suffix) + self.format.suffix)
        if _identity(beside) in self.inputs:
            return beside  # to be refused: a folder written into itself must not breed copies
        if self.format.holds_many:
            if job.source.path not in self.shared:
                self.shared[job.source.path] = self._claim(job.source.name, job)
            return self.shared[job.source.path]
        if job.part is None:
            return self._claim(job.source.name, job)
        part = _UNSAFE_IN_NAMES.sub("_", str(job.part)).encode()[:_LONGEST_NAME].decode(errors="ignore") or "_"
        return self._claim(f"{job.source.name}/{part}" if len(self.sources) > 1 else part, job)

    def _claim(self, name: str, job: Job) -> Path:
        """A path that no other document has, even where the file system ignores letter case."""
        unique = name
        while unique.casefold() in self.names:
            unique = f"{name}-{job.number}" if unique == name else f"{unique}_"
        self.names.add(unique.casefold())
        if unique != name:
            log.warning("%s: another document has the name %s, so this one is written as %s", job, name, unique)
        return self.path / (unique + self.format.suffix)

    def _check(self, target: Path) -> None:
        if _identity(target) in self.inputs:
            raise RstError(f"{target} is an input and is never overwritten; choose another output, or fewer inputs")

    def is_done(self, job: Job, target: Path | None) -> bool:
        assert target is not None
        self._check(target)
        if self._is_shared(job):
            if target not in self.journals:
                if self.is_folder and self._is_fresh(target, job.source):
                    return True
                sources = [job.source] if self.is_folder else self.sources
                self.journals[target] = Journal(target, self.run, sources, self.resume)
            return self.journals[target].has(job)
        return self._is_fresh(target, job.source)

    def _is_shared(self, job: Job) -> bool:
        return self.format.holds_many and (not job.alone or (not self.is_folder and len(self.sources) > 1))

    def _is_fresh(self, target: Path, source: Source) -> bool:
        if not self.resume or source.is_stdin or not target.is_file():
            return False
        return target.stat().st_mtime_ns > source.path.stat().st_mtime_ns

    def write(self, job: Job, target: Path | None, text: str) -> None:
        assert target is not None
        if self.latest != target and self.latest in self.journals:
            self.journals.pop(self.latest).finish()
        self.latest = target
        if target in self.journals:
            self.journals[target].append(job, text)
        else:
            write_atomically(target, text)

    def finish(self) -> None:
        for journal in self.journals.values():
            journal.finish()


def _only_one(format: Format) -> RstError:
    return RstError(f"{format.name} holds one document a file; give a folder with -o, or use --to jsonl")


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name and link that a file has."""
    return ((status := path.stat()).st_dev, status.st_ino) if path.is_file() else None


def choose_format(name: str | None, output: str | None, default: str) -> Format:
    """The format named, or the one that the output's extension names, or else the default."""
    path = Path(output or "")
    if name or (path.suffix.lower() not in ("", ".txt") and not looks_like_folder(output or "")):
        return formats.output_format(name, path)
    return formats.FORMATS[default]


def looks_like_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or Path(output).is_dir()


def needs_folder(output: str, format: Format, several: bool) -> bool:
    """Several inputs need a folder, unless the output is named as a file of a format that holds many."""
    if looks_like_folder(output) or not several:
        return looks_like_folder(output)
    if formats.format_of(output) != format:
        return True
    if not format.holds_many:
        raise _only_one(format)
    return False
