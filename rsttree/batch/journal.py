"""A file of many documents that appears whole at the end of a run, and that an interrupted run can take up again."""

import os
from collections.abc import Sequence
from pathlib import Path

from rsttree.batch.inputs import Job, Source
from rsttree.errors import log


class Journal:
    """Documents gather in a hidden `.partial` file. Beside it, `.progress` says how far that is complete.

    Its first line is a digest of the run's settings and inputs, and each other line a document and the size after it.
    """

    def __init__(self, target: Path, run: str, sources: Sequence[Source], resume: bool) -> None:
        import hashlib  # slow to import, and most runs keep no journal

        self.target = target.resolve()
        self.partial, self.progress = (
            self.target.with_name(f".{target.name}.{end}") for end in ("partial", "progress")
        )
        self.positions = {source.path: position for position, source in enumerate(sources)}
        self.count = 0
        self.last = (-1, -1)
        stamps = [(str(source.path), _stamp(source)) for source in sources]
        self.digest = hashlib.sha256(repr((run, stamps)).encode()).hexdigest()
        if resume and self.progress.exists() and self.partial.exists():
            self._take_up()

    def _take_up(self) -> None:
        with self.progress.open() as lines:
            if next(lines, "").strip() != self.digest:
                log.warning("%s: the inputs or settings have changed, so the run starts again", self.target)
                return
            size, available = 0, self.partial.stat().st_size
            for line in lines:
                if not line.endswith("\n") or int(line.split()[2]) > available:
                    break
                source, number, size = map(int, line.split())
                self.last, self.count = (source, number), self.count + 1
        os.truncate(self.partial, size)
        self.progress.write_text(f"{self.digest}\n{self.last[0]} {self.last[1]} {size}\n" if self.count else "")

    def has(self, job: Job) -> bool:
        return self._position(job) <= self.last

    def _position(self, job: Job) -> tuple[int, int]:
        return self.positions[job.source.path], job.number

    def append(self, job: Job, text: str) -> None:
        if not self.count:
            self.target.parent.mkdir(parents=True, exist_ok=True)
            self.partial.write_bytes(b"")
            self.progress.write_text(f"{self.digest}\n")
        with self.partial.open("ab") as partial:
            partial.write(text.encode())
            size = partial.tell()
        with self.progress.open("a") as progress:
            progress.write("{} {} {}\n".format(*self._position(job), size))
        self.count += 1

    def finish(self) -> None:
        if self.count:
            self.partial.replace(self.target)
            self.progress.unlink()


def _stamp(source: Source) -> object:
    """What changes when the source does. A pipe can never be known to be the same."""
    if source.is_stdin or not source.path.is_file():
        return os.urandom(8)
    status = source.path.stat()
    return status.st_size, status.st_mtime_ns
