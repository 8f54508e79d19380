import numpy as np
from hypothesis import given

from rsttree import binarize
from rsttree.core.diagram import Splits, diagram, label_set
from tests.trees import chain, make_tree, trees

LABELS = ["NS:elab", "SN:attr", "NN:joint"]
EXAMPLE = make_tree(("NS", "elab", ("SN", "attr", "1", "2"), ("NN", "joint", "3", ("NS", "elab", "4", "5"))))


def test_the_worked_example():
    structure, labels = diagram(Splits.of(EXAMPLE, LABELS)).tolist()
    assert structure == [
        [-2, -2, 0, -2, -2, -2],
        [-2, 0, -2, 0, -2, -2],
        [-1, -2, -1, -2, 0, -2],
        [-2, -2, -2, -1, -2, -1],
    ]
    assert labels == [[0, 0, 1, 0, 0, 0], [0, 2, 0, 3, 0, 0], [-1, 0, -1, 0, 1, 0], [0, 0, 0, -1, 0, -1]]


def test_a_subtree_is_the_tree_of_its_own_edus():
    alone = make_tree(("NN", "joint", "3", ("NS", "elab", "4", "5")))
    np.testing.assert_array_equal(Splits.of(EXAMPLE, LABELS).subtree(2), Splits.of(alone, LABELS))


@given(trees())
def test_each_split_lies_at_its_depth(tree):
    tree = binarize(tree)
    spans = [(node.start, node.end) for node in tree.branches]
    expected = {
        (sum(start <= node.start and node.end <= end for start, end in spans) - 1, tree.nodes[node.children[1]].start)
        for node in tree.branches
    }
    assert set(zip(*np.nonzero(diagram(Splits.of(tree, label_set([tree])))[0] == 0), strict=True)) == expected


def test_nothing_is_cropped():
    assert diagram(Splits.of(chain(300), ["NS:elaboration"])).shape == (2, 300, 301)
