"""What a gold tree teaches, and the losses. All of a batch's decisions are teacher-forced in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from rsttree.core.labels import merge_label
from rsttree.core.layout import likely_sentence_starts
from rsttree.core.tree import Added, Tree
from rsttree.parsers.topdown_gan.model import Model
from rsttree.parsers.topdown_gan.network import Spans
from rsttree.parsers.topdown_gan.pieces import Pieces
from rsttree.parsers.topdown_gan.ragged import Indices
from rsttree.parsers.topdown_gan.recurrence import run_gru
from rsttree.parsers.topdown_gan.segmenter import INSIDE, OPENS_EDU, OPENS_SENTENCE

UNTAUGHT = -100  # as a tag or a label
START, SPLIT, END, LABEL = range(4)


@dataclass(frozen=True)
class Example:
    pieces: Pieces
    tags: Indices
    edus: Indices
    """[2, EDUs]: the first piece of each, and the one after its last."""
    decisions: Indices
    """[EDUs - 1, 4] in pre-order. A join of a forest's trees steers the decoder, but has no label and no loss."""
    passages: Indices
    """The decisions whose spans are whole sentences, and could stand as documents."""

    @classmethod
    def of(cls, tree: Tree, pieces: Pieces, labels: Sequence[str]) -> "Example":
        """From a binary tree."""
        document, number = tree.document, {label: index for index, label in enumerate(labels)}
        edus = pieces.of_edus(document)
        sentences = document.sentence_starts or [0, *likely_sentence_starts(tree.text), *document.paragraph_starts]
        tags = np.where(pieces.may_open_edu, INSIDE, UNTAUGHT)
        tags[edus[0]] = OPENS_EDU
        tags[np.intersect1d(edus[0], pieces.opening(sentences))] = OPENS_SENTENCE
        rows = [
            (
                n.start,
                tree.nodes[n.children[1]].start,
                n.end,
                UNTAUGHT if n.added is Added.JOIN else number[merge_label(n)],
            )
            for n in (tree.nodes[index] for index in tree.preorder())
            if n.children
        ]
        decisions = np.array(rows, dtype=np.int64).reshape(-1, 4)
        opens = np.append(tags[edus[0]] == OPENS_SENTENCE, True)
        whole = np.flatnonzero(opens[decisions[:, START]] & opens[decisions[:, END]])
        return cls(pieces, tags, edus, decisions, whole[whole > 0])

    def subtree(self, decision: int) -> Indices:
        start, _, end, _ = self.decisions[decision]
        return self.decisions[decision : decision + end - start - 1]


def losses(model: Model, examples: Sequence[Example], random: np.random.Generator) -> dict[str, Tensor]:
    """The mean loss of the tags, the splits and the labels.

    Besides each whole tree, a few of its subtrees are parsed as documents of their own. They cost no encoding, and
    teach the parser short texts, which a treebank of long ones does not.
    """
    config = model.config
    pieces = [
        e.pieces.without_paragraphs() if random.random() < config.paragraph_dropout else e.pieces for e in examples
    ]
    tagged = model.tag(pieces)
    tags = torch.from_numpy(np.concatenate([example.tags for example in examples])).to(tagged.states.device)
    found = {"segmentation": F.cross_entropy(tagged.tag_scores, tags, ignore_index=UNTAUGHT)}

    trees = [
        (row, example.subtree(decision))
        for row, example in enumerate(examples)
        if len(example.decisions)
        for decision in (0, *random.permutation(example.passages)[: config.excerpts])
    ]
    if not trees:
        return found
    ranges = [examples[row].edus[:, tree[0, START] : tree[0, END]] + tagged.layout.starts[row] for row, tree in trees]
    edus = model.segmenter.pool(tagged, ranges)
    decisions = np.concatenate([tree for _, tree in trees])
    points = model.network(edus)
    shift = edus.layout.starts - decisions[points.layout.starts, START]
    start, split, end = decisions[:, :LABEL].T + shift[points.layout.row]

    network, taught = model.network, decisions[:, LABEL] != UNTAUGHT
    if not taught.any():
        return found
    states = run_gru(network.decoder, points.layout, network.decoder_inputs(points, Spans(start, end)), points.initial)
    states, spans, split = states[taught], Spans(start[taught], end[taught]), split[taught]
    split_scores = network.score_splits(network.split_scorer.tabulate(points), states, spans)
    found["split"] = F.nll_loss(split_scores, tags.new_tensor(split - spans.start - 1))
    label_scores, labels = network.score_labels(points, states, spans, split), tags.new_tensor(decisions[taught, LABEL])
    found["label"] = F.cross_entropy(label_scores, labels, label_smoothing=config.label_smoothing)
    return found
