"""One EDU a line with a blank line between paragraphs, and what all formats that list EDUs have in common."""

import re
from collections.abc import Iterable, Sequence

from rsttree.core.document import Document
from rsttree.core.tree import Tree

PARAGRAPH_OPENER = re.compile(r"#####|<P>")  # the Russian treebanks' marks, which stay in the text
_LINE_END = re.compile(r"\r*\n|\r")


def loads(text: str, source: str) -> list[Document]:
    edus: list[str] = []
    paragraphs = []
    for line in split_lines(text.strip()):
        if line.strip():
            edus.append(line)
        else:
            paragraphs.append(len(edus))
    return [document_from(edus, paragraphs)]


def dumps(item: Tree | Document) -> str:
    document = item.document if isinstance(item, Tree) else item
    openers = set(document.paragraph_starts[1:])
    return "".join(
        "\n" * (start in openers) + one_line(document.text[start:end]) + "\n" for start, end in document.edus
    )


def document_from(edus: Sequence[str], paragraphs: Iterable[int] = ()) -> Document:
    """The document of these EDUs, with the paragraphs given and those that a mark in the text opens."""
    marked = [index for index, edu in enumerate(edus) if PARAGRAPH_OPENER.match(edu.lstrip())]
    return Document.from_edus(edus, [*paragraphs, *marked])


def split_lines(text: str) -> list[str]:
    """Split at any system's line ends, but not at the other separators that `str.splitlines` knows."""
    return _LINE_END.split(text)


def one_line(text: str) -> str:
    """Text with each run of whitespace as one space."""
    return " ".join(text.split())
