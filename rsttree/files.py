"""Bytes to text, and text to files."""

import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

from rsttree.errors import RstError

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030"]
_XML_ENCODING = re.compile(
    rb"""<(?:\?xml[^>]*encoding|encoding\s+name)\s*=\s*["']([\w-]+)"""
)  # the second is RSTTool's
_TEXT_BYTES = b"\t\n\r" + bytes(range(32, 127)) + bytes(range(128, 256))
_CLUTTER = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini")


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """A file's text with its own line ends and no byte-order mark. The encoding is detected unless given."""
    try:
        return decode(Path(path).read_bytes(), encoding)
    except OSError as error:
        raise RstError(f"{path}: {describe(error)}") from error
    except RstError as error:
        raise RstError(f"{path}: {error}") from error


def decode(data: bytes, encoding: str | None = None) -> str:
    check_encoding(encoding)
    encoding = encoding or _detect(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise RstError(f"byte {error.start} is not valid {encoding}; name the encoding with --encoding") from error


def check_encoding(encoding: str | None) -> None:
    try:
        "x".encode(encoding or "utf-8")
    except LookupError as error:
        raise RstError(f"there is no encoding {encoding!r}; give one such as utf-8, utf-16 or cp1252") from error


def read_lines(stream: io.BufferedReader, encoding: str | None = None) -> Iterator[str]:
    """The lines of a stream of any size. Invalid bytes come out as lone surrogates.

    Unless the stream is UTF-16, each line is decoded by itself, so that one stray line cannot garble the others.
    """
    if encoding is None and (opening := _detect(stream.peek())).startswith("utf-16"):
        encoding = opening
    try:
        with io.TextIOWrapper(stream, encoding or "latin-1", errors="surrogateescape") as lines:
            for line in lines:
                if encoding is None and not line.isascii():
                    data = line.encode("latin-1")
                    line = data.decode(_guess(data)[0] or "utf-8", errors="surrogateescape")
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise RstError(f"it is not valid {encoding}; name the encoding with --encoding") from error


def _detect(data: bytes) -> str:
    encoding, media_type = _guess(data)
    if encoding is None:
        kind = "a PDF" if media_type == "application/pdf" else f"a binary file ({media_type})"
        raise RstError(f"this is {kind}, not text; save its text as a plain file first")
    return encoding


def _guess(data: bytes) -> tuple[str | None, str | None]:
    """The encoding, if this is text, and the media type."""
    if _is_utf8_data(data):
        return "utf-8", None
    import chardet
    from chardet.registry import lookup_encoding

    declared = [name for alias in _declared_encodings(data) if (name := lookup_encoding(alias.decode()))]
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS + declared, compat_names=False)
    return found["encoding"], found["mime_type"]


def _is_utf8_data(data: bytes) -> bool:
    """Whether this is XML or JSON that can only be UTF-8, as most tree files are. It spares importing the detector."""
    if not data.startswith((b"<?xml", b"<rst", b"{")) or data.translate(None, _TEXT_BYTES):
        return False
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return all(alias.lower() == b"utf-8" for alias in _declared_encodings(data))


def _declared_encodings(data: bytes) -> list[bytes]:
    return _XML_ENCODING.findall(data[:200])


def write_atomically(path: str | Path, text: str) -> None:
    """Write UTF-8 with line ends as given, making folders as needed. The file appears whole or not at all."""
    target = Path(path).resolve()
    if Path(path).exists() and not Path(path).is_file():
        Path(path).write_bytes(text.encode())  # a device or a pipe must not be replaced
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        temporary.write_bytes(text.encode())
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def is_clutter(name: str) -> bool:
    """Whether a file or folder is hidden, or was left by an editor or an operating system."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _CLUTTER


def describe(error: OSError) -> str:
    """What went wrong, without the error number or the file's name."""
    return (error.strerror or str(error)).lower()
