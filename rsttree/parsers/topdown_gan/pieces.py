"""A document as the encoder's word pieces: where each lies, which may open an EDU, and the windows that they fill."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray

from rsttree.core.document import Document
from rsttree.core.layout import likely_sentence_starts
from rsttree.parsers.reading import UNSPACED_SCRIPT, Reading
from rsttree.parsers.topdown_gan.ragged import Indices, Ragged

# What an uncased or whitespace-blind tokeniser hides from the encoder: the columns of `Pieces.shapes`.
CAPITAL, AFTER_SPACE, OPENS_PARAGRAPH, CLOSES_PARAGRAPH, IN_SOLE_PARAGRAPH = range(5)
SHAPES = 5
WINDOW_SLACK = 0.25

_SEAM = re.compile(rf"""[-–—,.;:!?/"()\[\]]|{UNSPACED_SCRIPT.pattern}""")
_UNBROKEN = re.compile(r"(?:https?://|www\.)[!-~]+|\w[-.,:/]\w(?:[-.,:/]\w)*", re.ASCII)


@dataclass(frozen=True)
class Pieces:
    ids: Indices
    starts: Indices
    """Offsets into the document's own text."""
    shapes: NDArray[np.bool_]
    may_open_edu: NDArray[np.bool_]
    break_strength: NDArray[np.int8]
    """How well a window could begin here: 0 inside a word, 1 between words, 2 between likely sentences."""

    @classmethod
    def locate(cls, document: Document, reading: Reading, ids: Sequence[int], places: Sequence[int]) -> "Pieces":
        """From the tokeniser's ids and their start offsets in the reading."""
        text = f"{reading.text}  "  # so that the characters before the start and at the end are spaces
        codes = np.frombuffer(text.encode("utf-32-le"), dtype="<U1")
        at = np.array(places)
        at = np.maximum.accumulate(np.minimum(at + (codes[at] == " "), len(reading.text)))
        starts = reading.offsets[at]
        shapes = np.zeros((len(ids), SHAPES), dtype=bool)
        shapes[:, CAPITAL], shapes[:, AFTER_SPACE] = np.strings.isupper(codes[at]), codes[at - 1] == " "
        _mark_paragraphs(shapes, starts, document.paragraph_starts)
        may_open = (shapes[:, AFTER_SPACE] | _seams(text)[at]) & (np.diff(starts, prepend=-1) > 0)
        strength = may_open * (1 + np.isin(at, likely_sentence_starts(reading.text))).astype(np.int8)
        return cls(np.array(ids), starts, shapes, may_open, strength)

    def __len__(self) -> int:
        return len(self.ids)

    def without_paragraphs(self) -> "Pieces":
        shapes = self.shapes.copy()
        _mark_paragraphs(shapes, self.starts, ())
        return Pieces(self.ids, self.starts, shapes, self.may_open_edu, self.break_strength)

    def with_markers(self, edus: Indices, markers: Sequence[int]) -> "Pieces":
        """The pieces of each EDU followed by the markers, with windows cut between EDUs wherever they can be."""
        first, end = edus
        rows = Ragged(end - first + len(markers))
        past_end = rows.counting_from(first - end)
        is_marker, source = past_end >= 0, np.minimum(past_end, -1) + end[rows.row]
        ids = np.where(is_marker, np.array(markers)[past_end.clip(0)], self.ids[source])
        opens = rows.column == 0
        return Pieces(ids, self.starts[source], self.shapes[source] & ~is_marker[:, None], opens, opens * np.int8(2))

    def opening(self, offsets: Sequence[int]) -> Indices:
        """The first piece at or after each offset, for those that have one."""
        found = np.searchsorted(self.starts, offsets)
        return found[found < len(self)]

    def of_edus(self, document: Document) -> Indices:
        """[2, EDUs]: each EDU's range of pieces. One in which no piece starts borrows the piece before it."""
        first, end = np.searchsorted(self.starts, np.array(document.edus).T)
        end = np.maximum(end, 1)
        return np.stack([np.minimum(first, end - 1), end])

    def window_lengths(self, size: int) -> list[int]:
        """Near-equal windows of about `size` pieces, cut at the strongest break within reach."""
        lengths, start = [], 0
        while (rest := len(self) - start) > size:
            ideal = rest / ceil(rest / size)
            reach = np.arange(ceil(ideal * (1 - WINDOW_SLACK)), int(ideal * (1 + WINDOW_SLACK)) + 1)
            strength = np.maximum(self.break_strength[start + reach], 2 * self.shapes[start + reach, OPENS_PARAGRAPH])
            lengths.append(int(reach[np.argmax(strength - abs(reach - ideal) / size)]))
            start += lengths[-1]
        return [*lengths, rest]


def _mark_paragraphs(shapes: NDArray[np.bool_], starts: Indices, paragraph_starts: Sequence[int]) -> None:
    opens = np.isin(np.arange(len(starts)), [0, *np.searchsorted(starts, paragraph_starts)])
    shapes[:, OPENS_PARAGRAPH], shapes[:, CLOSES_PARAGRAPH] = opens, np.roll(opens, -1)
    shapes[:, IN_SOLE_PARAGRAPH] = opens.sum() == 1


def _seams(text: str) -> NDArray[np.bool_]:
    """Where an EDU may begin with no space before it: beside punctuation, or anywhere in an unspaced script."""
    seams = np.zeros(len(text) + 1, dtype=bool)
    marks = np.array([match.start() for match in _SEAM.finditer(text)], dtype=int)
    seams[marks] = seams[marks + 1] = True
    for match in _UNBROKEN.finditer(text):
        seams[match.start() + 1 : match.end()] = False
    return seams
