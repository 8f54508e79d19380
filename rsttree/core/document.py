"""Text that never changes, with EDUs, sentences and paragraphs as offsets into it."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple, Self

from rsttree.errors import RstError

MAX_CHARACTERS = 10_000_000  # the longest text that is parsed as one document


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise RstError(f"the text is over the limit of {MAX_CHARACTERS:,} characters; split it into documents")


class Span(NamedTuple):
    """The characters `text[start:end]`."""

    start: int
    end: int


@dataclass(frozen=True)
class Document:
    """A text and its units.

    EDUs are in order and trimmed, and only whitespace lies outside them; there are none before segmentation.
    Sentence and paragraph starts are the offsets of their first non-space characters, the first sentence and
    paragraph included, and are empty where unknown.
    """

    text: str
    edus: tuple[Span, ...] = ()
    sentence_starts: tuple[int, ...] = ()
    paragraph_starts: tuple[int, ...] = ()
    name: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        if not self.text or self.text.isspace():
            raise RstError("there is no text; give at least one word")
        self._check_edus()
        for kind, starts in ("sentence", self.sentence_starts), ("paragraph", self.paragraph_starts):
            if any(a >= b for a, b in pairwise((-1, *starts, len(self.text)))):
                raise RstError(f"{kind} starts must be rising offsets into the text")

    def _check_edus(self) -> None:
        text, position = self.text, 0
        for number, (start, end) in enumerate(self.edus, 1):
            if not position <= start < end <= len(text):
                raise RstError(f"EDU {number} ({start}:{end}) is empty, out of order or outside the text")
            if text[start].isspace() or text[end - 1].isspace():
                raise RstError(f"EDU {number} ({start}:{end}) begins or ends with whitespace; trim it")
            if text[position:start].strip():
                raise RstError(f"the text before EDU {number} ({position}:{start}) belongs to no EDU")
            position = end
        if self.edus and text[position:].strip():
            raise RstError(f"the text after the last EDU (from {position}) belongs to no EDU")

    @classmethod
    def from_edus(cls, edus: Iterable[str], paragraphs: Iterable[int] = (), name: str = "") -> Self:
        """Join EDUs with a space, or with a blank line before those whose index is in `paragraphs`."""
        openers = set(paragraphs)
        parts: list[str] = []
        spans: list[Span] = []
        for index, edu in enumerate(edus):
            edu = edu.strip()
            if not edu:
                raise RstError(f"EDU {index + 1} is empty; give it text or leave it out")
            gap = "" if index == 0 else "\n\n" if index in openers else " "
            start = (spans[-1].end if spans else 0) + len(gap)
            parts += gap, edu
            spans.append(Span(start, start + len(edu)))
        starts = tuple(span.start for index, span in enumerate(spans) if index == 0 or index in openers)
        return cls("".join(parts), tuple(spans), paragraph_starts=starts if openers else (), name=name)

    @property
    def edu_texts(self) -> list[str]:
        return [self.text[start:end] for start, end in self.edus]

    def named(self, name: str) -> Self:
        document = copy(self)  # unlike `replace`, this does not validate again
        object.__setattr__(document, "name", name.encode(errors="replace").decode())  # file names need not be Unicode
        return document

    def cut_at(self, offsets: Iterable[int]) -> Self:
        """This document with one EDU for each stretch of text between the offsets."""
        edus = []
        for start, end in pairwise(sorted({0, *offsets, len(self.text)})):
            stretch = self.text[start:end]
            if trimmed := stretch.strip():
                first = end - len(stretch.lstrip())
                edus.append(Span(first, first + len(trimmed)))
        return replace(self, edus=tuple(edus))
