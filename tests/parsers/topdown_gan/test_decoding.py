import numpy as np
import torch

from rsttree import Document
from rsttree.core.diagram import Splits
from rsttree.parsers.topdown_gan.decoding import decode, force
from tests.models import STORIES


def split_points(parser, sizes):
    edus = [edu for tree in STORIES for edu in tree.edus]
    documents = [Document.from_edus(np.resize(edus, size)) for size in sizes]
    tagged = parser.model.tag(parser.model.encoder.tokenize(documents))
    ranges = [pieces.of_edus(document) for pieces, document in zip(tagged.documents, documents, strict=True)]
    return parser.model.split_points(tagged, ranges, [(row, slice(None)) for row in range(len(sizes))])


@torch.no_grad()
def test_decoding_makes_the_choices_that_training_scores_best(untrained):
    parser, _ = untrained()
    points = split_points(parser, [9, 2, 25, 3])
    trees = [decoded.splits for decoded in decode(parser.model.network, points)]
    forced = force(parser.model.network, points, trees)
    start, split, _, label = np.concatenate(trees, axis=1)
    assert forced.split_scores.argmax(1).tolist() == (split - start - 1).tolist()
    assert forced.label_scores.argmax(1).tolist() == label.tolist()


@torch.no_grad()
def test_very_long_spans_are_shortlisted_below_the_root(untrained):
    parser, _ = untrained()
    network, scored = parser.model.network, []
    network.split_scorer.register_forward_hook(lambda module, inputs, scores: scored.append(len(scores)))
    (decoded,) = decode(network, split_points(parser, [1500]))
    assert sorted(decoded.splits.split) == list(range(1, 1500))
    assert scored[0] == 1499
    assert max(scored[1:]) < 512


def every_tree(start, end):
    if end - start == 1:
        return [[]]
    return [
        [(start, split, end, 0), *left, *right]
        for split in range(start + 1, end)
        for left in every_tree(start, split)
        for right in every_tree(split, end)
    ]


@torch.no_grad()
def test_a_wide_beam_finds_the_likeliest_tree_of_each_document(untrained):
    parser, _ = untrained()
    network, sizes = parser.model.network, [6, 2, 5, 3]
    network.split_scorer.child_layer.output.weight.mul_(5)
    for size, decoded in zip(sizes, decode(network, split_points(parser, sizes), beam=42), strict=True):
        trees = [Splits(*np.array(tree).T) for tree in every_tree(0, size)]
        forced = force(network, split_points(parser, [size] * len(trees)), trees)
        start, split = np.concatenate(trees, axis=1)[:2]
        scores = forced.split_scores[np.arange(len(start)), split - start - 1].view(len(trees), -1)
        best = scores.sum(1).argmax()
        assert decoded.splits.split.tolist() == trees[best].split.tolist()
        np.testing.assert_allclose(decoded.split_scores, scores[best], atol=1e-4)
