"""A document's words with their syntax, and the text as the tokeniser is given it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rsttree.core.layout import likely_sentence_starts
from rsttree.parsers.reading import Reading, read_plainly

Indices = NDArray[np.int64]
Breaks = NDArray[np.int8]

INSIDE, SENTENCE, PARAGRAPH, DOCUMENT = range(4)  # the widest unit that begins at a word or an EDU
_SHORTEST_STRETCH, _LONGEST_STRETCH = 60, 990  # characters
_SURE_SENTENCE_END = re.compile(r'(?:[a-z]{4}\.|[a-z][?!])"? (?:\[\d+\] )*(?="?[A-Z])')


@dataclass(frozen=True)
class Words:
    """Columns with one entry a word. `firsts` and `lasts` are its first and last character in the user's text."""

    firsts: Indices
    lasts: Indices
    breaks: Breaks
    forms: list[str]
    lemmas: list[str]
    classes: list[str]
    tags: list[str]
    """Universal parts of speech, and the treebank's own."""
    functions: list[str]
    heads: Indices
    """A root is its own head."""
    states: NDArray[np.float16]
    """The biaffine parser's arc-dependent state, arc-head state and label probabilities."""

    def __len__(self) -> int:
        return len(self.forms)


def words_at(lasts: Indices, offsets: Sequence[int]) -> Indices:
    """The first word that ends at or after each offset, where there is one."""
    words = np.searchsorted(lasts, offsets)
    return words[words < len(lasts)]


def read_in_paragraphs(text: str, paragraph_starts: Sequence[int]) -> Reading:
    """The plain reading, with a blank line between paragraphs and between the stretches of a long one."""
    reading = read_plainly(text)
    edges = np.unique([0, *np.searchsorted(reading.offsets[:-1], paragraph_starts), len(reading.text)]).tolist()
    cuts = [cut for start, end in pairwise(edges) for cut in _stretch_starts(reading.text, start, end)]
    stretches = [reading.text[start:end] for start, end in pairwise([*cuts, len(reading.text)])]
    gaps = np.repeat(cuts[1:], 2).astype(int)
    return Reading("\n\n".join(stretches), np.insert(reading.offsets, gaps, reading.offsets[gaps]))


def _stretch_starts(text: str, start: int, end: int) -> Iterator[int]:
    """The tokeniser reads many short stretches much faster than a few long ones, but each must end a sentence."""
    while start < end:
        yield start
        limit = start + _LONGEST_STRETCH
        if sure := _SURE_SENTENCE_END.search(text, start + _SHORTEST_STRETCH, min(limit, end)):
            start = sure.end()
        elif limit < end:
            stretch = text[start:limit]
            start += max(likely_sentence_starts(stretch), default=stretch.rfind(" ") + 1) or len(stretch)
        else:
            return
