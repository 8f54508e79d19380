"""From EDU vectors to scores for splits and labels: section 3 of Zhang, Kong & Zhou (2021).

EDUs are numbered through the whole batch, and split k lies before EDU k. A span [start, end) may split at any k
with start < k < end.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.ragged import Indices, Ragged
from rsttree.parsers.topdown_gan.recurrence import run_gru
from rsttree.parsers.topdown_gan.segmenter import Edus

_BOUNDARY_SIZE = 30
_BIAFFINE_SIZE = 64


class Spans(NamedTuple):
    start: Indices
    end: Indices


class SplitPoints(NamedTuple):
    """What the decoder reads. Tensors have a row for each EDU; a document's first row of `splits` is unused."""

    layout: Ragged
    """One row for each document, as long as it has splits, which is also how many decisions it takes."""
    edus: Tensor
    splits: Tensor
    openings: Tensor
    initial: Tensor


class Tables(NamedTuple):
    """The parts of a scorer's work that do not depend on the span, done once."""

    keys: Tensor
    as_split: Tensor
    as_first: Tensor
    as_last: Tensor
    left_sums: Tensor
    right_sums: Tensor
    counts: Tensor


class Scorer(nn.Module):
    """Scores a split of a span: the paper's biaffine function, plus a layer that sees both children."""

    def __init__(self, config: TopDownConfig, size: int, outputs: int) -> None:
        super().__init__()
        hidden = config.hidden_size
        self.size, self.outputs = size, outputs
        self.from_split = nn.Linear(hidden, _BIAFFINE_SIZE + size)
        self.from_state = nn.Linear(hidden, _BIAFFINE_SIZE + size)
        self.biaffine = nn.Linear(_BIAFFINE_SIZE, outputs * _BIAFFINE_SIZE)
        self.from_edu = nn.Linear(hidden, 4 * size + 1)
        self.from_sizes = nn.Linear(6, size)
        self.output = nn.Linear(size, outputs)
        self.dropout = nn.Dropout(config.dropout)
        nn.init.zeros_(self.biaffine.weight)
        nn.init.zeros_(self.biaffine.bias)

    def tabulate(self, points: SplitPoints) -> Tables:
        keys, as_split = self.from_split(points.splits).split([_BIAFFINE_SIZE, self.size], dim=1)
        first, last, left, right, salience = self.from_edu(points.edus).split(self.size, dim=1)
        weight = salience.sigmoid() + 1e-3
        left_sums, right_sums = (_running_sums(torch.cat([side * weight, weight], dim=1)) for side in (left, right))
        counts = _running_sums(F.pad(points.openings, (1, 0), value=1))
        return Tables(self.dropout(keys.relu()), as_split, first, last, left_sums, right_sums, counts)

    def forward(self, tables: Tables, states: Tensor, spans: Spans, span_of: Indices, splits: Indices) -> Tensor:
        """[splits, outputs]. `span_of` says which of the spans, and of their decoder states, each split belongs to."""
        places = np.stack([span_of, spans.start[span_of], splits, spans.end[span_of]])
        owner, start, split, end = torch.from_numpy(places).to(states.device)
        queries, from_state = self.from_state(states).split([_BIAFFINE_SIZE, self.size], dim=1)
        forms = self.biaffine(self.dropout(queries.relu())).unflatten(1, (self.outputs, _BIAFFINE_SIZE))
        biaffine = (_rows(forms, owner) * _rows(tables.keys, split)[:, None]).sum(2) / _BIAFFINE_SIZE**0.5

        from_span = from_state + tables.as_first[spans.start] + tables.as_last[spans.end - 1]
        counts = tables.counts
        inner_boundaries = torch.cat([counts[split] - counts[start + 1], counts[end] - counts[split + 1]], dim=1)
        children = (
            _rows(from_span, owner)
            + _rows(tables.as_split, split)
            + _mean(tables.left_sums, start, split)
            + _mean(tables.right_sums, split, end)
            + self.from_sizes(inner_boundaries.float().log1p())
        )
        scores: Tensor = biaffine + self.output(self.dropout(F.gelu(children)))
        return scores


class Network(nn.Module):
    def __init__(self, config: TopDownConfig, labels: int) -> None:
        super().__init__()
        size = config.hidden_size
        self.context = nn.GRU(size, size // 2, bidirectional=True)
        self.context_norm = nn.LayerNorm(size)
        self.convolution = nn.Linear(2 * size, size, bias=False)
        self.boundary = nn.Linear(2, _BOUNDARY_SIZE)
        self.split_encoder = nn.GRU(size + _BOUNDARY_SIZE, size // 2, bidirectional=True)
        self.split_norm = nn.LayerNorm(size)
        self.decoder = nn.GRU(2 * size, size)
        self.split_scorer = Scorer(config, config.split_size, 1)
        self.label_scorer = Scorer(config, config.label_size, labels)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, edus: Edus) -> SplitPoints:
        """Encode the split points of documents that each have two or more EDUs."""
        vectors = self.context_norm(edus.vectors + run_gru(self.context, edus.layout, self.dropout(edus.vectors)))
        layout = Ragged(edus.layout.lengths - 1)
        after = layout.counting_from(edus.layout.starts + 1)
        pairs = self.convolution(torch.cat([vectors[after - 1], vectors[after]], dim=1)).relu()
        boundaries = self.boundary(3 * edus.openings[after])
        states = run_gru(self.split_encoder, layout, torch.cat([self.dropout(pairs), boundaries], dim=1))
        forwards, backwards = states.chunk(2, dim=1)
        initial = torch.cat([forwards[layout.ends - 1], backwards[layout.starts]], dim=1)
        splits = torch.zeros_like(vectors)
        splits[after] = self.split_norm(states + pairs)
        return SplitPoints(layout, self.dropout(vectors), self.dropout(splits), edus.openings, initial)

    @staticmethod
    def decoder_inputs(points: SplitPoints, spans: Spans) -> Tensor:
        return torch.cat([points.splits[spans.start + 1], points.splits[spans.end - 1]], dim=1)

    def score_splits(self, tables: Tables, states: Tensor, spans: Spans) -> Tensor:
        """Log-probabilities [spans, most candidates], where column c is the split at `start + 1 + c`."""
        candidates = Ragged(spans.end - spans.start - 1)
        scores = self.split_scorer(tables, states, spans, candidates.row, candidates.counting_from(spans.start + 1))
        return candidates.pad(scores[:, 0], -torch.inf).log_softmax(1)

    def score_labels(self, points: SplitPoints, states: Tensor, spans: Spans, splits: Indices) -> Tensor:
        """Log-probabilities [spans, labels], with each span cut at its split."""
        tables = self.label_scorer.tabulate(points)
        scores: Tensor = self.label_scorer(tables, states, spans, np.arange(len(splits)), splits)
        return scores.log_softmax(1)


def _running_sums(values: Tensor) -> Tensor:
    # In double precision, so that a span's sum does not depend on how much of the batch lies before it.
    return F.pad(values.double().cumsum(0), (0, 0, 1, 0))


def _mean(sums: Tensor, start: Tensor, end: Tensor) -> Tensor:
    weighted = (_rows(sums, end) - _rows(sums, start)).float()
    return weighted[:, :-1] / weighted[:, -1:]


def _rows(table: Tensor, indices: Tensor) -> Tensor:
    return table.index_select(0, indices)  # its gradient is quicker than that of `table[indices]`, and deterministic
