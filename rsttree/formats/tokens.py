"""The token numbers by which rs4 and rsd place a signal: from 1, through the whole document, split at whitespace."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property

from rsttree.core.document import Document, Span

_TOKEN = re.compile(r"\S+")


class Tokens:
    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def all(self) -> list[Span]:
        text = self.document.text
        return [Span(*token.span()) for start, end in self.document.edus for token in _TOKEN.finditer(text, start, end)]

    def spans(self, numbers: str) -> tuple[Span, ...] | None:
        """The tokens of a list such as `1-3,7`, or None if it is no such list or the text has no such tokens."""
        spans: list[Span] = []
        for part in numbers.replace(",", " ").split():
            first, _, last = part.partition("-")
            last = last or first
            if not (first.isdecimal() and last.isdecimal() and 1 <= int(first) <= int(last) <= len(self.all)):
                return None
            spans += self.all[int(first) - 1 : int(last)]
        return tuple(spans)

    def numbers(self, spans: Iterable[Span]) -> list[int]:
        """The numbers of the tokens that the spans touch."""
        return [
            index + 1
            for start, end in spans
            for index in range(
                bisect_right(self.all, start, key=lambda token: token.end),
                bisect_left(self.all, end, key=lambda token: token.start),
            )
        ]
