"""Running the decoder over many documents at once: greedily in lockstep, or forced along known trees."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rsttree.core.diagram import Splits
from rsttree.core.document import Document
from rsttree.core.labels import split_label
from rsttree.core.tree import Tree, TreeBuilder
from rsttree.parsers.topdown_gan.network import Network
from rsttree.parsers.topdown_gan.ragged import Indices, Ragged, take
from rsttree.parsers.topdown_gan.recurrence import run_gru
from rsttree.parsers.topdown_gan.scorer import Candidates, Spans, SplitPoints

_LONGEST_SCORED_WHOLE = 512  # EDUs
_SHORTLIST = 96


class Decoded(NamedTuple):
    splits: Splits
    confidence: NDArray[np.float32]


class Forced(NamedTuple):
    """Log-probabilities with a row for each decision of the trees, in turn."""

    trees: Sequence[Splits]
    split_scores: Tensor
    label_scores: Tensor


def force(network: Network, points: SplitPoints, trees: Sequence[Splits]) -> Forced:
    """Score all the decisions of known trees in one pass."""
    start, split, end = np.concatenate(trees, axis=1)[:3] + _first_edus(points)[points.layout.row]
    spans = Spans(start, end)
    states = run_gru(network.decoder, points.layout, network.decoder_inputs(points, spans), points.initial)
    split_scores = network.score_splits(network.split_scorer.tabulate(points), states, spans, spans.every_split())
    return Forced(trees, split_scores, network.score_labels(points, states, spans, split))


@torch.no_grad()
def decode(network: Network, points: SplitPoints) -> list[Decoded]:
    """The decoder's stack is implicit: in pre-order a left child comes next, and its sister after all its splits."""
    steps, tables, firsts = points.layout, network.split_scorer.tabulate(points), _first_edus(points)
    start, split, end = np.zeros((3, len(steps.row)), dtype=np.int64)
    start[steps.starts], end[steps.starts] = firsts, firsts + steps.lengths + 1
    states = points.initial.new_empty(len(steps.row), points.initial.shape[1])
    split_scores = states.new_zeros(len(states))
    at_root = np.zeros(len(points.edus), dtype=np.float32)
    for step in range(steps.lengths.max()):
        now = steps.starts[steps.lengths > step] + step
        spans = Spans(start[now], end[now])
        previous = take(states, now - 1) if step else points.initial
        states[now] = state = network.decoder(network.decoder_inputs(points, spans)[None], previous[None])[0][0]
        if (spans.end - spans.start).max() == 2:
            split[now] = spans.start + 1
            continue
        candidates = _shortlist(spans, at_root) if step else spans.every_split()
        scores = network.score_splits(tables, state, spans, candidates)
        if not step:
            at_root[candidates.splits] = scores.numpy(force=True)[candidates.layout.row, candidates.layout.column]
        split_scores[now], best = scores.max(1)
        split[now] = chosen = candidates.splits[candidates.layout.starts + best.numpy(force=True)]
        for at, first, last in (now + 1, spans.start, chosen), (now + chosen - spans.start, chosen, spans.end):
            branches = last - first > 1
            start[at[branches]], end[at[branches]] = first[branches], last[branches]

    label_scores, labels = network.score_labels(points, states, Spans(start, end), split).max(1)
    confidence = torch.exp(split_scores + label_scores).numpy(force=True)
    splits = np.stack([*(np.stack([start, split, end]) - firsts[steps.row]), labels.numpy(force=True)])
    rows = map(slice, steps.starts, steps.ends)
    return [Decoded(Splits(*splits[:, document]), confidence[document]) for document in rows]


def _shortlist(spans: Spans, at_root: NDArray[np.float32]) -> Candidates:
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


def build_tree(document: Document, decoded: Decoded | None, labels: Sequence[str]) -> Tree:
    builder = TreeBuilder(document)
    widest = list(range(len(document.edus)))  # the widest node so far that starts at each EDU
    columns: list[NDArray[Any]] = [*decoded.splits, decoded.confidence] if decoded else []
    for start, split, _, label, confidence in zip(*(column[::-1].tolist() for column in columns), strict=True):
        children = widest[start], widest[split]
        widest[start] = builder.branch(children, *split_label(labels[label]), confidence=round(confidence, 3))
    return builder.build()


def _first_edus(points: SplitPoints) -> Indices:
    """Each document has one more EDU than splits."""
    return points.layout.starts + np.arange(len(points.layout.starts))
