"""From EDU vectors to scores for splits and labels: section 3 of Zhang, Kong & Zhou (2021)."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from rsttree.core.labels import split_label
from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.edu_encoders import Edus
from rsttree.parsers.topdown_gan.ragged import Indices, Ragged, put, take, upload
from rsttree.parsers.topdown_gan.recurrence import final_states, run_gru
from rsttree.parsers.topdown_gan.scorer import Candidates, Scorer, Spans, SplitPoints, Tables

_NUCLEARITY_SIZE = 32
_LABELS_AT_ONCE = 2048  # which bounds the memory that a book takes


class Network(nn.Module):
    def __init__(self, config: TopDownConfig, labels: Sequence[str]) -> None:
        super().__init__()
        size, self.dummies = config.hidden_size, int(config.dummy_splits)
        self.context = nn.GRU(size, size // 2, bidirectional=True) if config.context_gru else None
        self.context_norm = nn.LayerNorm(size)
        self.convolution = nn.Linear(2 * size, size, bias=False)
        self.boundary = nn.Linear(2, config.boundary_size) if config.boundary_size else None
        self.split_encoder = nn.GRU(size + config.boundary_size, size // 2, bidirectional=True)
        self.split_norm = nn.LayerNorm(size)
        self.attention = nn.MultiheadAttention(size, config.attention_heads) if config.attention_heads else None
        self.decoder = nn.GRU(2 * size, size)
        self.split_scorer = Scorer(config, config.split_size, config.split_child_size, 1)
        self.dropout = nn.Dropout(config.dropout)

        # For each label scorer, which of its outputs each N-R label needs.
        self._outputs = [np.arange(len(labels))]
        sizes = [config.label_size]
        if config.three_classifiers:
            parts = zip(*map(split_label, labels), strict=True)
            self._outputs = [np.unique(part, return_inverse=True)[1] for part in parts]
            sizes = [_NUCLEARITY_SIZE, config.label_size]
        self.label_scorers = nn.ModuleList(
            Scorer(config, size, config.label_child_size, int(outputs.max()) + 1)
            for size, outputs in zip(sizes, self._outputs, strict=True)
        )

    def forward(self, edus: Edus) -> SplitPoints:
        """Encode the split points of documents that each have two or more EDUs."""
        vectors = edus.vectors
        if self.context:
            vectors = vectors + run_gru(self.context, edus.layout, self.dropout(vectors))
        vectors = self.context_norm(vectors)

        # Beyond a document's ends lies a row of zeros, added after the batch's last EDU.
        outside, points = len(vectors), Ragged(edus.layout.lengths - 1 + 2 * self.dummies)
        right = points.counting_from(edus.layout.starts + 1 - self.dummies)
        left = np.where(right > edus.layout.starts[points.row], right - 1, outside)
        right = np.where(right < edus.layout.ends[points.row], right, outside)
        padded, openings = F.pad(vectors, (0, 0, 0, 1)), F.pad(edus.openings, (0, 0, 0, 1), value=1)
        pairs = self.convolution(torch.cat([take(padded, left), take(padded, right)], dim=1)).relu()
        boundaries = [self.boundary(3 * take(openings, right))] if self.boundary else []
        states = run_gru(self.split_encoder, points, torch.cat([self.dropout(pairs), *boundaries], dim=1))
        splits = self.dropout(self._attend(self.split_norm(states + pairs), points))
        before, after = (put(torch.zeros_like(padded), edu, splits)[:-1] for edu in (right, left))
        decisions, initial = Ragged(edus.layout.lengths - 1), final_states(points, states)
        return SplitPoints(decisions, self.dropout(vectors), before, after, edus.openings, initial)

    def _attend(self, splits: Tensor, layout: Ragged) -> Tensor:
        if not self.attention:
            return splits
        documents = splits.split(layout.lengths.tolist())
        return splits + torch.cat([self.attention(rows, rows, rows, need_weights=False)[0] for rows in documents])

    def decoder_inputs(self, points: SplitPoints, spans: Spans) -> Tensor:
        """A span's first and last candidate split, or with dummy splits its outer boundaries."""
        opening, closing = (points.before, points.after) if self.dummies else (points.after, points.before)
        return torch.cat([take(opening, spans.start), take(closing, spans.end - 1)], dim=1)

    def step(self, points: SplitPoints, spans: Spans, previous: Tensor) -> Tensor:
        """The decoder's states on taking up these spans."""
        return torch.gru_cell(self.decoder_inputs(points, spans), previous, *self.decoder.all_weights[0])

    def score_splits(self, tables: Tables, states: Tensor, spans: Spans, candidates: Candidates) -> Tensor:
        """Log-probabilities [spans, most candidates]."""
        scores = self.split_scorer(tables, states, spans, candidates.layout.row, candidates.splits)
        return candidates.layout.pad(scores[:, 0], -torch.inf).log_softmax(1)

    def score_labels(self, points: SplitPoints, states: Tensor, spans: Spans, splits: Indices) -> Tensor:
        """Log-probabilities [spans, labels], with each span cut at its split."""
        parts = []
        for scorer, outputs in zip(self.label_scorers, self._outputs, strict=True):
            assert isinstance(scorer, Scorer)
            tables = scorer.tabulate(points)
            lots = np.array_split(np.arange(len(splits)), ceil(len(splits) / _LABELS_AT_ONCE))
            scores = torch.cat(
                [
                    scorer(
                        tables, take(states, lot), Spans(spans.start[lot], spans.end[lot]), lot - lot[0], splits[lot]
                    )
                    for lot in lots
                ]
            )
            parts.append(scores.log_softmax(1).index_select(1, upload(outputs, scores)))
        return torch.stack(parts).sum(0)
