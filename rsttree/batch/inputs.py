"""From the paths that a user gives to a stream of documents."""

import io
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, cast

from rsttree import formats
from rsttree.core.document import MAX_CHARACTERS, check_length
from rsttree.errors import RstError, log
from rsttree.files import decode, describe, is_clutter, read_lines
from rsttree.formats import Format, Item

STDIN = "-"
_BYTES_PER_CHARACTER = 4  # at most, in every encoding that is read
_OPENINGS = {
    "rs3": rb"(<\?xml[^>]*>\s*)?<rst\b",
    "cdtb": rb"(<\?xml[^>]*>\s*)?<DOC\b",
    "dis": rb"\(\s*Root\s*\(",
    "jsonl": rb'\{\s*"[^\n]*\}\s*(\n|\Z)|\{"(id|text)"',
    "json": rb'\{\s*"',
    "rsd": rb"1(\t[^\t\n]*){6}\t(ROOT|[^\t\n]*_[rm])\t",
    "conllu": rb"# (newdoc|sent_id|global\.)",
}

Report = Callable[[str], None]


class Source(NamedTuple):
    """An input file. `name` is its path below the folder given, without the extension, and differs from all others."""

    path: Path
    name: str
    format: Format | None  # None where only the contents can tell

    @property
    def is_stdin(self) -> bool:
        return str(self.path) == STDIN

    def __str__(self) -> str:
        return "standard input" if self.is_stdin else str(self.path)


class Job(NamedTuple):
    """One document. `part` tells it from the others in its file, and is None for a file's only document."""

    source: Source
    item: Item
    part: str | int | float | None = None
    number: int = 1  # its place in the file: the line, in JSON Lines
    alone: bool = True

    def __str__(self) -> str:
        return f"{self.source}" if self.part is None else f"{self.source}: document {self.part}"


def find_sources(
    inputs: Sequence[str], format: Format | None, output: Path | None, takes_text: bool, report: Report
) -> list[Source]:
    """The files that the inputs name, each once. An input that cannot be read is reported."""
    found: dict[Path, Source] = {}
    for given in map(Path, inputs):
        if given.is_dir():
            paths = _chosen(_walk(given, output, report), format, takes_text, given)
            names = [path.relative_to(given).with_suffix("").as_posix() for path in paths]
            if not paths:
                report(f"{given}: there are no files to read in this folder")
        elif str(given) == STDIN or given.exists():
            paths, names = [given], ["stdin" if str(given) == STDIN else given.stem]
        else:
            report(f"{given}: no such file or folder")
            continue
        for path, name in zip(paths, names, strict=True):
            known = None if path.suffix.lower() == ".xml" else formats.format_of(path)
            found.setdefault(path.absolute(), Source(path, name, format or known))
    return _told_apart(list(found.values()))


def _walk(folder: Path, output: Path | None, report: Report) -> list[Path]:
    """The files at any depth, leaving out an output folder within."""
    paths = []
    skipped = output.resolve() if output else None
    for parent, folders, files in os.walk(folder, onerror=lambda error: report(f"{error.filename}: {describe(error)}")):
        folders[:] = sorted(
            name for name in folders if not is_clutter(name) and Path(parent, name).resolve() != skipped
        )
        for link in (Path(parent, name) for name in folders if Path(parent, name).is_symlink()):
            log.warning("%s: a link to a folder is not followed; give it as an input of its own", link)
        paths += [Path(parent, name) for name in sorted(files) if not is_clutter(name)]
    return paths


def _chosen(paths: list[Path], format: Format | None, takes_text: bool, folder: Path) -> list[Path]:
    """Those of a folder's files that are meant: with a format named, the files that have its extension, if any do."""
    if format:
        chosen = [path for path in paths if formats.format_of(path) == format] or paths
    elif takes_text:
        chosen = paths
    else:
        chosen = [path for path in paths if (own := formats.format_of(path)) and own.reader and own.name != "txt"]
    if others := sorted(set(paths).difference(chosen)):
        names = ", ".join(str(path.relative_to(folder)) for path in others[:3])
        more = f" and {len(others) - 3} more" if len(others) > 3 else ""
        log.warning("%s: left out files of other kinds: %s%s", folder, names, more)
    return chosen


def _told_apart(sources: list[Source]) -> list[Source]:
    """Sources with the same name are named by their paths from the folder they share, with the extension if need be."""
    groups: dict[str, list[Source]] = {}
    for source in sources:
        groups.setdefault(source.name.casefold(), []).append(source)
    names: dict[Path, str] = {}
    for group in (group for group in groups.values() if len(group) > 1):
        paths = [source.path.resolve().with_name(source.path.name) for source in group]
        shared = os.path.commonpath([path.parent for path in paths])
        stems = Counter(str(path.with_suffix("")).casefold() for path in paths)
        for source, path in zip(group, paths, strict=True):
            path = path if stems[str(path.with_suffix("")).casefold()] > 1 else path.with_suffix("")
            below = path.relative_to(shared)
            names[source.path] = (below if len(below.parts) > 1 else Path(source.name).parent / below).as_posix()
    return [source._replace(name=names.get(source.path, source.name)) for source in sources]


def read_jobs(source: Source, encoding: str | None, report: Report) -> Iterator[Job]:
    """The documents of one source. Whatever cannot be read is reported and passed over."""
    try:
        with _open(source) as stream:
            format = source.format or _recognise(source, stream.peek())
            if format.name == "jsonl":
                yield from _read_records(source, read_lines(stream, encoding), report)
                return
            text = decode(_read_bytes(stream, format), encoding)
        if not format.reader or (source.format is None and format.name == "txt" and source.path.suffix):
            raise RstError(
                f"cannot read files with this extension; use --from with one of {', '.join(formats.READABLE)}"
            )
    except (OSError, RstError) as error:
        report(f"{source}: {describe(error) if isinstance(error, OSError) else error}")
        return
    try:
        items = formats.loads_all(text, format.name, str(source))
        yield from _jobs(source, list(items), report)
    except RstError as error:
        report(str(error))


def _open(source: Source) -> AbstractContextManager[io.BufferedReader]:
    return nullcontext(cast(io.BufferedReader, sys.stdin.buffer)) if source.is_stdin else source.path.open("rb")


def _recognise(source: Source, head: bytes) -> Format:
    """The format that the first characters show, or else raw text."""
    head = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    unknown = "cdtb" if source.path.suffix.lower() == ".xml" else "txt"
    return formats.FORMATS[next((name for name, opening in _OPENINGS.items() if re.match(opening, head)), unknown)]


def _read_bytes(stream: io.BufferedReader, format: Format) -> bytes:
    if format.name != "txt":
        return stream.read()
    check_length(os.fstat(stream.fileno()).st_size // _BYTES_PER_CHARACTER)
    data = stream.read(_BYTES_PER_CHARACTER * (MAX_CHARACTERS + 2))  # a pipe has no size
    check_length(len(data) // _BYTES_PER_CHARACTER - 1)
    return data


def _jobs(source: Source, items: list[Item], report: Report) -> Iterator[Job]:
    if not items:
        report(f"{source}: there is no document in it")
    for number, item in enumerate(items, 1):
        own, alone = formats.document_of(item).name, len(items) == 1
        stem = "" if source.is_stdin else source.path.stem
        name = own or (stem if alone else f"{stem}-{number}".lstrip("-"))
        yield Job(source, item if own else formats.renamed(item, name), None if alone else name, number, alone)


def _read_records(source: Source, lines: Iterator[str], report: Report) -> Iterator[Job]:
    from rsttree.formats.jsonl import read_line

    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    first = list(islice(filled, 2))
    if not first:
        report(f"{source}: there is no document in it")
    for number, line in chain(first, filled):
        try:
            id, item = read_line(line, number)
        except RstError as error:
            report(f"{source}: {error}")
        else:
            yield Job(source, item, id, number, alone=len(first) == 1)


def count_documents(sources: Sequence[Source]) -> int | None:
    """About how many documents there are, for a progress bar: one a file, or one a line of JSON Lines."""
    count = 0
    for source in sources:
        if source.is_stdin:
            return None
        if (
            source.format
            and source.format.name == "jsonl"
            and os.access(source.path, os.R_OK)
            and source.path.is_file()
        ):
            with source.path.open("rb") as stream:
                count += sum(bool(line.strip(b"\0 \r\n")) for line in stream)
        else:
            count += 1
    return count
