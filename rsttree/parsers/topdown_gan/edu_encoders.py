"""From the vectors of pieces to one vector for each EDU, in one of three ways."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from rsttree.core.words import PARTS_OF_SPEECH
from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.pieces import CLOSES_PARAGRAPH, IN_SOLE_PARAGRAPH, OPENS_PARAGRAPH
from rsttree.parsers.topdown_gan.ragged import Indices, Ragged, take, upload
from rsttree.parsers.topdown_gan.recurrence import final_states, run_gru
from rsttree.parsers.topdown_gan.segmenter import OPENS_EDU, Tagged


class Edus(NamedTuple):
    """The EDUs of a batch of documents, end to end."""

    layout: Ragged
    vectors: Tensor
    openings: Tensor
    """[EDUs, 2]: how surely each opens a sentence, and whether it opens a paragraph."""


class EduEncoder(nn.Module):
    def __init__(self, config: TopDownConfig) -> None:
        super().__init__()
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, tagged: Tagged, ranges: list[Indices]) -> Edus:
        """`ranges` has an array [2, EDUs] for each tree to be built, of places among all the tagged pieces."""
        first, end = np.concatenate(ranges, axis=1)
        paragraph = take(tagged.shapes, first)[:, OPENS_PARAGRAPH]
        sentence = take(tagged.tag_scores.detach(), first)[:, OPENS_EDU:].softmax(1)[:, 1].maximum(paragraph)
        openings = torch.stack([sentence, paragraph], dim=1)
        vectors = self.encode(tagged, first, Ragged(end - first), openings)
        return Edus(Ragged([edus.shape[1] for edus in ranges]), vectors, openings)

    def encode(self, tagged: Tagged, first: Indices, pieces: Ragged, openings: Tensor) -> Tensor:
        raise NotImplementedError


class Pooling(EduEncoder):
    """An EDU is its first, last and mean piece, its length, and the boundaries that it touches."""

    def __init__(self, config: TopDownConfig) -> None:
        super().__init__(config)
        self.output = nn.Linear(3 * config.piece_size + 5, config.hidden_size)

    def encode(self, tagged: Tagged, first: Indices, pieces: Ragged, openings: Tensor) -> Tensor:
        states, last = tagged.states, first + pieces.lengths - 1
        mean = pieces.sum(take(states, pieces.counting_from(first))) / upload(pieces.lengths[:, None], states)
        content = torch.cat([take(states, first), take(states, last), mean], dim=1)
        shapes, length = take(tagged.shapes, last), upload(np.log(pieces.lengths) - 2, states)
        flags = torch.stack([shapes[:, CLOSES_PARAGRAPH], shapes[:, IN_SOLE_PARAGRAPH], length], dim=1)
        vectors: Tensor = self.output(torch.cat([self.dropout(content), 3 * openings, 3 * flags], dim=1))
        return vectors


class AttentionGru(EduEncoder):
    """The paper's: a BiGRU over words and parts of speech; its final states plus a weighted sum of its outputs."""

    def __init__(self, config: TopDownConfig) -> None:
        super().__init__(config)
        self.pos = nn.Linear(len(PARTS_OF_SPEECH), config.pos_size, bias=False) if config.pos_size else None
        self.gru = nn.GRU(config.piece_size + config.pos_size, config.hidden_size // 2, bidirectional=True)
        self.attention = nn.Linear(config.hidden_size, 1, bias=False)
        self.output = nn.Linear(config.hidden_size, config.hidden_size)

    def encode(self, tagged: Tagged, first: Indices, pieces: Ragged, openings: Tensor) -> Tensor:
        words = tagged.words
        if self.pos is not None:
            chances = tagged.syntax_scores.detach()[:, : len(PARTS_OF_SPEECH)].softmax(1)
            words = torch.cat([words, self.pos(chances)], dim=1)
        states = run_gru(self.gru, pieces, take(words, pieces.counting_from(first)))
        weights = self.attention(states).clamp(-30, 30).exp()
        attended = pieces.sum(weights * states) / pieces.sum(weights)
        vectors: Tensor = self.output(self.dropout(final_states(pieces, states) + attended))
        return vectors


class Marker(EduEncoder):
    """The paper's for language models: the state of a marker token after the EDU, which `Model.edus` supplies."""

    def __init__(self, config: TopDownConfig) -> None:
        super().__init__(config)
        self.output = nn.Linear(config.piece_size, config.hidden_size)

    def encode(self, tagged: Tagged, first: Indices, pieces: Ragged, openings: Tensor) -> Tensor:
        vectors: Tensor = self.output(take(tagged.words, first + pieces.lengths - 1))
        return vectors


EDU_ENCODERS = {"pooling": Pooling, "gru": AttentionGru, "marker": Marker}
