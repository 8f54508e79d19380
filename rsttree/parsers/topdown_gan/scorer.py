"""Scoring the splits of spans: the paper's biaffine function, and a layer that sees both children.

EDUs are numbered through the whole batch, and split k lies before EDU k. A span [start, end) may split at any k
with start < k < end.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.ragged import Indices, Ragged, take


class Candidates(NamedTuple):
    """Splits to choose from, with a row for each span."""

    layout: Ragged
    splits: Indices


class Spans(NamedTuple):
    start: Indices
    end: Indices

    def every_split(self) -> Candidates:
        layout = Ragged(self.end - self.start - 1)
        return Candidates(layout, layout.counting_from(self.start + 1))


class SplitPoints(NamedTuple):
    """What the decoder reads. Tensors have a row for each EDU, but `initial` one for each document."""

    layout: Ragged
    """One row for each document, as long as it has splits, which is also how many decisions it takes."""
    edus: Tensor
    before: Tensor
    after: Tensor
    """The split point on either side of each EDU. Those at a document's ends are set only with dummy splits."""
    openings: Tensor
    initial: Tensor

    def first_edus(self) -> Indices:
        """Each document has one more EDU than splits."""
        return self.layout.starts + np.arange(len(self.layout.starts))


class Tables(NamedTuple):
    """The parts of a scorer's work that do not depend on the span, done once."""

    keys: Tensor
    children: tuple[Tensor, ...]


class Scorer(nn.Module):
    def __init__(self, config: TopDownConfig, size: int, child_size: int, outputs: int) -> None:
        super().__init__()
        self.size, self.outputs = size, outputs
        self.key = nn.Linear(config.hidden_size, size)
        self.query = nn.Linear(config.hidden_size, size)
        self.biaffine = nn.Linear(size, outputs * size)
        self.query_alone = None if child_size else nn.Linear(size, outputs)
        self.child_layer = ChildLayer(config, child_size, outputs) if child_size else None
        self.dropout = nn.Dropout(config.dropout)
        if child_size:
            nn.init.zeros_(self.biaffine.weight)
            nn.init.zeros_(self.biaffine.bias)

    def tabulate(self, points: SplitPoints) -> Tables:
        keys = self.dropout(self.key(points.before).relu())
        return Tables(keys, self.child_layer.tabulate(points) if self.child_layer else ())

    def forward(self, tables: Tables, states: Tensor, spans: Spans, span_of: Indices, splits: Indices) -> Tensor:
        """[splits, outputs]. `span_of` says which of the spans, and of their decoder states, each split belongs to."""
        queries = self.dropout(self.query(states).relu())
        forms = self.biaffine(queries).unflatten(1, (self.outputs, self.size))
        scores: Tensor = (take(forms, span_of) * take(tables.keys, splits)[:, None]).sum(2) / self.size**0.5
        if self.query_alone:
            scores = scores + take(self.query_alone(queries), span_of)
        if self.child_layer:
            scores = scores + self.child_layer(tables.children, states, spans, span_of, splits)
        return scores


class ChildLayer(nn.Module):
    """Sees each child's weighted mean EDU and its size in EDUs, sentences and paragraphs, from running sums."""

    def __init__(self, config: TopDownConfig, size: int, outputs: int) -> None:
        super().__init__()
        self.size = size
        self.from_split = nn.Linear(config.hidden_size, size)
        self.from_state = nn.Linear(config.hidden_size, size)
        self.from_edu = nn.Linear(config.hidden_size, 4 * size + 1)
        self.from_sizes = nn.Linear(6, size)
        self.output = nn.Linear(size, outputs)
        self.dropout = nn.Dropout(config.dropout)

    def tabulate(self, points: SplitPoints) -> tuple[Tensor, ...]:
        first, last, left, right, salience = self.from_edu(points.edus).split(self.size, dim=1)
        weight = salience.sigmoid() + 1e-3
        left, right = (_running_sums(torch.cat([side * weight, weight], dim=1)) for side in (left, right))
        counts = _running_sums(F.pad(points.openings, (1, 0), value=1))
        after_first = counts.roll(-1, 0)  # a child's size is the boundaries inside it, so its first is left out
        at_start, at_end = torch.cat([left, after_first], dim=1), torch.cat([right, counts], dim=1)
        at_split = torch.cat([left, counts, right, after_first], dim=1)
        return self.from_split(points.before), first, last, at_start, at_split, at_end

    def forward(
        self, tables: tuple[Tensor, ...], states: Tensor, spans: Spans, span_of: Indices, split: Indices
    ) -> Tensor:
        as_split, as_first, as_last, at_start, at_split, at_end = tables
        from_span = self.from_state(states) + take(as_first, spans.start) + take(as_last, spans.end - 1)
        at_edges = torch.cat([take(at_start, spans.start), take(at_end, spans.end)], dim=1)
        sums = (take(at_split, split) - take(at_edges, span_of)).float()  # the right child's come out negative
        content, weight, sizes = sums.view(len(split), 2, -1).split_with_sizes([self.size, 1, 3], dim=2)
        hidden = take(from_span, span_of) + take(as_split, split) + self.from_sizes(sizes.abs().log1p().flatten(1))
        scores: Tensor = self.output(self.dropout(F.gelu(hidden + (content / weight).sum(1))))
        return scores


def _running_sums(values: Tensor) -> Tensor:
    # In double precision, so that a span's sum does not depend on how much of the batch lies before it.
    return F.pad(values.double().cumsum(0), (0, 0, 1, 0))
