"""Greedy top-down decoding of many documents in lockstep."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from rsttree.core.document import Document
from rsttree.core.labels import split_label
from rsttree.core.tree import Tree, TreeBuilder
from rsttree.parsers.topdown_gan.network import Network, Spans
from rsttree.parsers.topdown_gan.ragged import Indices
from rsttree.parsers.topdown_gan.segmenter import Edus


class Decisions(NamedTuple):
    """The inner nodes of a document's binary tree in pre-order, the order in which the decoder meets them."""

    start: Indices
    split: Indices
    end: Indices
    label: Indices
    confidence: NDArray[np.float32]


def decode(network: Network, edus: Edus) -> list[Decisions]:
    """The decoder's stack is implicit: in pre-order a left child comes next, and its sister after all its splits."""
    points = network(edus)
    steps, tables = points.layout, network.split_scorer.tabulate(points)
    start, split, end = np.zeros((3, len(steps.row)), dtype=np.int64)
    start[steps.starts], end[steps.starts] = edus.layout.starts, edus.layout.ends
    states = points.initial.new_empty(len(steps.row), points.initial.shape[1])
    split_scores = states.new_empty(len(states))
    for step in range(steps.lengths.max()):
        now = steps.starts[steps.lengths > step] + step
        spans = Spans(start[now], end[now])
        previous = states[now - 1] if step else points.initial
        states[now] = state = network.decoder(network.decoder_inputs(points, spans)[None], previous[None])[0][0]
        if (spans.end - spans.start).max() == 2:
            split_scores[now], split[now] = 0, spans.start + 1
            continue
        split_scores[now], best = network.score_splits(tables, state, spans).max(1)
        split[now] = chosen = spans.start + 1 + best.numpy(force=True)
        for at, first, last in (now + 1, spans.start, chosen), (now + chosen - spans.start, chosen, spans.end):
            branches = last - first > 1
            start[at[branches]], end[at[branches]] = first[branches], last[branches]

    label_scores, labels = network.score_labels(points, states, Spans(start, end), split).max(1)
    confidence = torch.exp(split_scores + label_scores)
    shift = edus.layout.starts[steps.row]
    columns = start - shift, split - shift, end - shift, labels.numpy(force=True), confidence.numpy(force=True)
    return [Decisions(*parts) for parts in zip(*(np.split(c, steps.ends[:-1]) for c in columns), strict=True)]


def build_tree(document: Document, decisions: Decisions | None, labels: Sequence[str]) -> Tree:
    builder = TreeBuilder(document)
    widest = list(range(len(document.edus)))  # the widest node so far that starts at each EDU
    for start, split, _, label, confidence in zip(*(column[::-1].tolist() for column in decisions or ()), strict=True):
        children = widest[start], widest[split]
        widest[start] = builder.branch(children, *split_label(labels[label]), confidence=round(confidence, 3))
    return builder.build()
