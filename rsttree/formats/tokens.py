"""The token numbers by which rs4 and rsd place a signal: from 1, through the whole document, split at whitespace."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate, count, pairwise
from operator import add, sub

from rsttree.core.document import Document, Span

_SPACED_TOKEN = re.compile(r"\s*\S+")


@lru_cache(maxsize=1)  # a conversion asks once to read and once to write
def _find_offsets(text: str, edus: tuple[Span, ...]) -> tuple[list[int], list[int]]:
    """The tokens' starts and their ends."""
    lengths = list(map(len, text.split()))
    if sum(lengths) + len(lengths) - 1 == len(text) and all(end < start for (_, end), (start, _) in pairwise(edus)):
        starts = list(map(add, accumulate(lengths[:-1], initial=0), count()))  # one space between any two tokens
        return starts, list(map(add, starts, lengths))
    spaced: list[str] = []
    position = 0
    for _, end in edus:
        spaced += _SPACED_TOKEN.findall(text, position, end)
        position = end
    ends = list(accumulate(map(len, spaced)))
    return list(map(sub, ends, map(len, map(str.lstrip, spaced)))), ends


class Tokens:
    """An EDU's end is also a token's, as it is in a file that lists EDUs."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def _offsets(self) -> tuple[list[int], list[int]]:
        return _find_offsets(self.document.text, tuple(self.document.edus))

    def spans(self, numbers: str) -> tuple[Span, ...] | None:
        """The tokens of a list such as `1-3,7`, or None if it is no such list or the text has no such tokens."""
        starts, ends = self._offsets
        spans: list[Span] = []
        for part in numbers.replace(",", " ").split():
            first, _, last = part.partition("-")
            if not first.isdecimal() or not 1 <= (number := int(first)) <= len(ends):
                return None
            spans.append(Span(starts[number - 1], ends[number - 1]))
            if last:
                if not last.isdecimal() or not number <= int(last) <= len(ends):
                    return None
                spans += map(Span, starts[number : int(last)], ends[number : int(last)])
        return tuple(spans)

    def numbers(self, spans: Iterable[Span]) -> list[int]:
        """The numbers of the tokens that the spans touch."""
        starts, ends = self._offsets
        numbers: list[int] = []
        for start, end in spans:
            numbers += range(bisect_right(ends, start) + 1, bisect_left(starts, end) + 1)
        return numbers
