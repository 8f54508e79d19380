"""Running the decoder over many documents at once: to find their trees, or forced along known ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rsttree.core.diagram import Splits
from rsttree.core.document import Document
from rsttree.core.labels import split_label
from rsttree.core.tree import Tree, TreeBuilder
from rsttree.parsers.topdown_gan.network import Network
from rsttree.parsers.topdown_gan.recurrence import run_gru
from rsttree.parsers.topdown_gan.scorer import Spans, SplitPoints
from rsttree.parsers.topdown_gan.search import search


class Decoded(NamedTuple):
    splits: Splits
    split_scores: NDArray[np.floating]
    label_scores: NDArray[np.floating]
    """The log-probability of each decision's split and label."""


class Forced(NamedTuple):
    """Log-probabilities with a row for each decision of the trees, in turn."""

    trees: Sequence[Splits]
    split_scores: Tensor
    label_scores: Tensor


def force(network: Network, points: SplitPoints, trees: Sequence[Splits]) -> Forced:
    """Score all the decisions of known trees in one pass."""
    start, split, end = np.concatenate(trees, axis=1)[:3] + points.first_edus()[points.layout.row]
    spans = Spans(start, end)
    states = run_gru(network.decoder, points.layout, network.decoder_inputs(points, spans), points.initial)
    split_scores = network.score_splits(network.split_scorer.tabulate(points), states, spans, spans.every_split())
    return Forced(trees, split_scores, network.score_labels(points, states, spans, split))


@torch.no_grad()
def decode(network: Network, points: SplitPoints, beam: int = 1) -> list[Decoded]:
    steps, found = points.layout, search(network, points, beam)
    label_scores, labels = network.score_labels(points, found.states, found.spans, found.splits).max(1)
    places = np.stack([found.spans.start, found.splits, found.spans.end]) - points.first_edus()[steps.row]
    splits, label_logs = np.stack([*places, labels.numpy(force=True)]), label_scores.numpy(force=True)
    rows = map(slice, steps.starts, steps.ends)
    return [Decoded(Splits(*splits[:, row]), found.scores[row], label_logs[row]) for row in rows]


def build_tree(document: Document, splits: Splits | None, confidences: Sequence[float], labels: Sequence[str]) -> Tree:
    builder = TreeBuilder(document)
    widest = list(range(len(document.edus)))  # the widest node so far that starts at each EDU
    nodes = zip(*(column.tolist() for column in splits or ()), confidences, strict=True)
    for start, split, _, label, confidence in reversed(list(nodes)):
        children = widest[start], widest[split]
        widest[start] = builder.branch(children, *split_label(labels[label]), confidence=confidence)
    return builder.build()
