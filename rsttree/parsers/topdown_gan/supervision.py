"""What a gold tree teaches, and the supervised losses of a batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from torch import Tensor
from torch.nn import functional as F

from rsttree.core.diagram import UNLABELLED, Splits
from rsttree.core.layout import likely_sentence_starts
from rsttree.core.tree import Tree
from rsttree.core.words import FUNCTIONS, PARTS_OF_SPEECH, Word
from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.decoding import Forced, decode, force
from rsttree.parsers.topdown_gan.model import Model
from rsttree.parsers.topdown_gan.pieces import Pieces
from rsttree.parsers.topdown_gan.ragged import Indices, take, upload
from rsttree.parsers.topdown_gan.segmenter import INSIDE, OPENS_EDU, OPENS_SENTENCE, Tagged


@dataclass(frozen=True)
class Example:
    pieces: Pieces
    tags: Indices
    syntax: Indices
    """[2, pieces]: the part of speech and the function of the word that each piece opens."""
    edus: Indices
    """[2, EDUs]: the first piece of each, and the one after its last."""
    splits: Splits
    """A join of a forest's trees steers the decoder, but has no label and no loss."""
    passages: Indices
    """The nodes below the root whose spans are whole sentences, and could stand as documents."""

    @classmethod
    def of(cls, tree: Tree, pieces: Pieces, words: Sequence[Word], labels: Sequence[str]) -> "Example":
        """From a binary tree."""
        document, splits, edus = tree.document, Splits.of(tree, labels), pieces.of_edus(tree.document)
        sentences = document.sentence_starts or [0, *likely_sentence_starts(tree.text), *document.paragraph_starts]
        tags = np.where(pieces.may_open_edu, INSIDE, UNLABELLED)
        tags[edus[0]] = OPENS_EDU
        tags[np.intersect1d(edus[0], pieces.opening(sentences))] = OPENS_SENTENCE
        known = {word.start: (PARTS_OF_SPEECH[word.pos], FUNCTIONS[word.function]) for word in words}
        syntax = np.array([known.get(start, (UNLABELLED, UNLABELLED)) for start in pieces.starts.tolist()]).T
        opens = np.append(tags[edus[0]] == OPENS_SENTENCE, True)
        whole = np.flatnonzero(opens[splits.start] & opens[splits.end])
        return cls(pieces, tags, syntax, edus, splits, whole[whole > 0])


class Lesson(NamedTuple):
    losses: dict[str, Tensor]
    gold: Sequence[Splits] = ()
    predicted: Forced | None = None
    """What the adversary compares with the gold trees."""


def teach(model: Model, examples: Sequence[Example], random: np.random.Generator, adversarial: bool) -> Lesson:
    """The mean loss of the tags, the splits and the labels.

    Besides each whole tree, a few of its subtrees are parsed as documents of their own. They cost no encoding, and
    teach the parser short texts, which a treebank of long ones does not.
    """
    config = model.config
    hidden = random.random(len(examples)) < config.paragraph_dropout
    tagged = model.tag(
        [e.pieces.without_paragraphs() if h else e.pieces for e, h in zip(examples, hidden, strict=True)]
    )
    losses = _tagging_losses(tagged, examples, config)

    whole = [(row, 0) for row, example in enumerate(examples) if (example.splits.label != UNLABELLED).any()]
    if not whole:
        return Lesson(losses)
    excerpts = [
        (row, node) for row, _ in whole for node in random.permutation(examples[row].passages)[: config.excerpts]
    ]
    roots = [(row, examples[row].splits, node) for row, node in whole + excerpts]
    runs = [(row, slice(splits.start[node], splits.end[node])) for row, splits, node in roots]
    trees = [splits.subtree(node) for _, splits, node in roots]
    points = model.split_points(tagged, [example.edus for example in examples], runs)
    forced = force(model.network, points, trees)
    losses |= _tree_losses(forced, config.label_smoothing)
    if not adversarial:
        return Lesson(losses)
    if not config.forced_diagram:
        forced = force(model.network, points, [decoded.splits for decoded in decode(model.network, points)])
    return Lesson(losses, trees[: len(whole)], forced._replace(trees=forced.trees[: len(whole)]))


def _tagging_losses(tagged: Tagged, examples: Sequence[Example], config: TopDownConfig) -> dict[str, Tensor]:
    def loss(scores: Tensor, gold: Indices) -> Tensor:
        return F.cross_entropy(scores, upload(gold, scores), ignore_index=UNLABELLED)

    losses = {"segmentation": loss(tagged.tag_scores, np.concatenate([example.tags for example in examples]))}
    pos, functions = np.concatenate([example.syntax for example in examples], axis=1)
    if config.learns_syntax and (pos != UNLABELLED).any():
        pos_scores, function_scores = tagged.syntax_scores.split([len(PARTS_OF_SPEECH), len(FUNCTIONS)], dim=1)
        losses["pos"] = loss(pos_scores, pos)
        if config.syntax_weight:
            losses["function"] = loss(function_scores, functions)
    return losses


def _tree_losses(forced: Forced, smoothing: float) -> dict[str, Tensor]:
    start, split, _, label = np.concatenate(forced.trees, axis=1)
    taught = np.flatnonzero(label != UNLABELLED)
    split_scores, label_scores = take(forced.split_scores, taught), take(forced.label_scores, taught)
    label_loss = F.nll_loss(label_scores, upload(label[taught], label_scores))
    return {
        "split": F.nll_loss(split_scores, upload((split - start - 1)[taught], split_scores)),
        "label": (1 - smoothing) * label_loss - smoothing * label_scores.mean(),
    }
