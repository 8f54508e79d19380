"""Beam search for the splits of many documents in lockstep. A beam of one is the paper's greedy decoder."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rsttree.parsers.topdown_gan.network import Network
from rsttree.parsers.topdown_gan.ragged import Indices, Ragged, take
from rsttree.parsers.topdown_gan.scorer import Candidates, Spans, SplitPoints

_LONGEST_SCORED_WHOLE = 512  # EDUs
_SHORTLIST = 96


class Found(NamedTuple):
    """The decisions of each document's best tree in turn, in pre-order."""

    spans: Spans
    splits: Indices
    scores: NDArray[np.float64]
    """The log-probability of each split, given its span."""
    states: Tensor


class _Decisions:
    """Every decision that stayed in a beam. Each links to the one before it, so it stands for a whole partial tree.

    The decoder's stack is linked too: `below` names the latest earlier decision whose right child still waits.
    """

    def __init__(self, room: int) -> None:
        self.start, self.split, self.end, self.previous, self.below, self.state = np.zeros((6, room), dtype=np.int64)
        self.total = np.zeros(room)
        self.count = 0

    def add(self, **columns: NDArray[np.generic]) -> Indices:
        first, self.count = self.count, self.count + len(columns["split"])
        for name, values in columns.items():
            getattr(self, name)[first : self.count] = values
        return np.arange(first, self.count)

    def next_spans(self, latest: Indices) -> tuple[Spans, Indices]:
        """The span that each partial tree splits next, and what waits below it."""
        start, split = self.start[latest], self.split[latest]
        waiting = np.where(self.end[latest] - split > 1, latest, self.below[latest])
        left = split - start > 1
        spans = Spans(np.where(left, start, self.split[waiting]), np.where(left, split, self.end[waiting]))
        return spans, np.where(left, waiting, self.below[waiting])

    def trace(self, last: Indices, steps: Ragged) -> Indices:
        """All the decisions that led to these last ones."""
        path, previous = [], self.previous.tolist()
        for decision, length in zip(last[::-1].tolist(), steps.lengths[::-1].tolist(), strict=True):
            for _ in range(length):
                path.append(decision)
                decision = previous[decision]
        return np.array(path[::-1])


@torch.no_grad()
def search(network: Network, points: SplitPoints, beam: int) -> Found:
    steps, tables, firsts = points.layout, network.split_scorer.tabulate(points), points.first_edus()
    decisions, documents = _Decisions(beam * len(steps.row) + len(firsts)), np.arange(len(firsts))
    # Each document begins with a decision whose left child is the whole of it.
    ends = firsts + steps.lengths + 1
    latest = decisions.add(start=firsts, split=ends, end=ends, state=documents)
    states, filled = points.initial.new_empty(len(decisions.total), points.initial.shape[1]), len(firsts)
    states[:filled] = points.initial
    best, at_root = latest.copy(), np.zeros(len(points.edus))
    for step in range(steps.lengths.max()):
        spans, below = decisions.next_spans(latest)
        state = network.step(points, spans, take(states, decisions.state[latest]))
        states[filled : filled + len(state)] = state
        candidates = _shortlist(spans, at_root) if step else spans.every_split()
        rows, totals = candidates.layout.row, decisions.total[latest]
        if len(rows) > len(latest):
            scores = network.score_splits(tables, state, spans, candidates).numpy(force=True)
            totals = totals[rows] + scores[rows, candidates.layout.column]
        if not step:
            at_root[candidates.splits] = totals
        kept, rank = _best_of_each(documents[rows], totals, beam)
        rows = rows[kept]
        latest = decisions.add(
            start=spans.start[rows],
            split=candidates.splits[kept],
            end=spans.end[rows],
            previous=latest[rows],
            below=below[rows],
            state=filled + rows,
            total=totals[kept],
        )
        documents, filled = documents[rows], filled + len(state)
        best[documents[rank == 0]] = latest[rank == 0]
        unfinished = steps.lengths[documents] > step + 1
        documents, latest = documents[unfinished], latest[unfinished]

    path = decisions.trace(best, steps)
    spans = Spans(decisions.start[path], decisions.end[path])
    gains = decisions.total[path] - decisions.total[decisions.previous[path]]
    return Found(spans, decisions.split[path], gains, take(states, decisions.state[path]))


def _best_of_each(groups: Indices, scores: NDArray[np.float64], count: int) -> tuple[Indices, Indices]:
    """The places of the highest scores in each of the sorted groups, and their ranks there."""
    rank = np.arange(len(groups)) - groups.searchsorted(groups)
    return np.lexsort((-scores, groups))[rank < count], rank[rank < count]


def _shortlist(spans: Spans, at_root: NDArray[np.float64]) -> Candidates:
    """Every split, but of a very long span only the first few and those that scored best for the whole document.

    Scoring them all would take time in the square of a book's length.
    """
    if (spans.end - spans.start).max() <= _LONGEST_SCORED_WHOLE:
        return spans.every_split()
    rows = []
    for start, end in zip(*spans, strict=True):
        if end - start <= _LONGEST_SCORED_WHOLE:
            rows.append(np.arange(start + 1, end))
        else:
            rest = start + _SHORTLIST
            best = rest + np.argpartition(at_root[rest:end], -_SHORTLIST)[-_SHORTLIST:]
            rows.append(np.concatenate([np.arange(start + 1, rest), best]))
    return Candidates(Ragged([len(row) for row in rows]), np.concatenate(rows))
