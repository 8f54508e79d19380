"""From encoder states to a tag for each piece, and from the tags to EDUs and sentences."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from rsttree.core.document import Document
from rsttree.core.words import FUNCTIONS, PARTS_OF_SPEECH
from rsttree.parsers.reading import with_markup
from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.pieces import OPENS_PARAGRAPH, SHAPES, Pieces
from rsttree.parsers.topdown_gan.ragged import Indices, Ragged, upload

INSIDE, OPENS_EDU, OPENS_SENTENCE = range(3)
_DILATIONS = (1, 2)
_PIECES_AT_ONCE = 8192  # which bounds the memory that a book takes


class Tagged(NamedTuple):
    """The pieces of a batch of documents, end to end."""

    documents: Sequence[Pieces]
    layout: Ragged
    words: Tensor
    states: Tensor
    """Each piece's vector before and after it has met its neighbours'."""
    shapes: Tensor
    tag_scores: Tensor
    syntax_scores: Tensor
    """Parts of speech, then functions. It has no columns unless the model learns syntax."""


class Segmenter(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, config: TopDownConfig, layers: int, encoder_size: int) -> None:
        super().__init__()
        size = config.piece_size
        self.register_buffer("mean", torch.zeros(layers, encoder_size))
        self.register_buffer("deviation", torch.ones(layers, encoder_size))
        self.mix = nn.Parameter(torch.zeros(layers, 1))
        self.projection = nn.Linear(encoder_size, size)
        self.shapes = nn.Linear(SHAPES, size, bias=False)
        self.convolutions = nn.ModuleList(nn.Linear(size, 3 * size) for _ in _DILATIONS)
        self.norm = nn.LayerNorm(size)
        self.tags = nn.Linear(size, 3)
        self.syntax = nn.Linear(size, len(PARTS_OF_SPEECH) + len(FUNCTIONS)) if config.learns_syntax else None
        self.dropout = nn.Dropout(config.dropout)

    def standardise_like(self, states: Tensor) -> None:
        """A few features of an encoder dwarf the rest, so each is scaled as in this sample."""
        self.mean.copy_(states.mean(0))
        self.deviation.copy_(states.std(0, correction=0) + 1e-2)

    def project(self, states: Tensor) -> Tensor:
        """[pieces, layers, encoder size] to [pieces, piece size], through a learned mix of the layers."""
        weights = (5 * self.mix).softmax(0) / self.deviation
        projected: Tensor = self.projection(self.dropout((states * weights).sum(1) - (self.mean * weights).sum(0)))
        return projected

    def forward(self, documents: Sequence[Pieces], words: Tensor) -> Tagged:
        layout = Ragged([len(pieces) for pieces in documents])
        shapes = upload(np.concatenate([pieces.shapes for pieces in documents]), words)
        states, reach = torch.empty_like(words), sum(_DILATIONS)
        for start in range(0, len(words), _PIECES_AT_ONCE):
            end, margin = start + _PIECES_AT_ONCE, min(start, reach)
            rows = slice(start - margin, end + reach)
            stretch = self._convolve(words[rows] + self.shapes(shapes[rows]), layout.column[rows])
            states[start:end] = stretch[margin : margin + _PIECES_AT_ONCE]
        syntax = self.syntax(states) if self.syntax else states[:, :0]
        return Tagged(documents, layout, words, states, shapes, self.tags(states), syntax)

    def _convolve(self, states: Tensor, places_in_document: Indices) -> Tensor:
        for convolution, step in zip(self.convolutions, _DILATIONS, strict=True):
            linked = upload((places_in_document >= step) & (np.arange(len(states)) >= step), states)[:, None]
            left, centre, right = convolution(states).chunk(3, dim=1)
            window = centre + left.roll(step, 0) * linked + (right * linked).roll(-step, 0)
            states = states + self.dropout(F.gelu(window))
        normalised: Tensor = self.norm(states)
        return normalised


def cut(document: Document, pieces: Pieces, tag_scores: Tensor) -> Document:
    """The document with the EDUs and sentences that the tags give, except for those that it has already."""
    chances = tag_scores.softmax(1).numpy(force=True)
    if not document.edus:
        opens = (chances[:, INSIDE] < 0.5) & pieces.may_open_edu & ~pieces.shapes[:, OPENS_PARAGRAPH]
        cuts = [with_markup(document.text, *pieces.starts[at - 1 : at + 1].tolist()) for at in np.flatnonzero(opens)]
        document = document.cut_at([*cuts, *document.paragraph_starts, *document.sentence_starts])
    if document.sentence_starts:
        return document
    first = pieces.of_edus(document)[0]
    opens = chances[first, OPENS_SENTENCE] > chances[first, OPENS_EDU]
    starts = np.array([edu.start for edu in document.edus])
    opens |= np.isin(starts, [starts[0], *document.paragraph_starts])
    return replace(document, sentence_starts=tuple(starts[opens].tolist()))


def opening_scores(tagged: Tagged) -> NDArray[np.float64]:
    """The log-probability that each piece opens an EDU. One that opens a paragraph always does."""
    scores = tagged.tag_scores.log_softmax(1)[:, OPENS_EDU:].logsumexp(1) * (1 - tagged.shapes[:, OPENS_PARAGRAPH])
    return scores.double().numpy(force=True)
