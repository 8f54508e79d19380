from hypothesis import given
from hypothesis import strategies as st

from rsttree.core.binarize import binarize, debinarize
from rsttree.core.tree import Added
from tests.trees import make_tree, trees


def shape(tree):
    return [(node.start, node.end, node.nuclearity, node.relation, node.added) for node in tree.branches]


def test_a_list_nests_towards_the_side_named():
    tree = make_tree(("NNN", "list", "a", "b", "c"))
    whole = (0, 3, "NN", "list", None)
    assert shape(binarize(tree)) == [(1, 3, "NN", "list", Added.BINARIZATION), whole]
    assert shape(binarize(tree, "left")) == [(0, 2, "NN", "list", Added.BINARIZATION), whole]


def test_satellites_join_nearest_first_and_the_named_side_first():
    tree = make_tree(("SNSS", ["x", "span", "y", "z"], "a", "b", "c", "d"))
    assert [node.relation for node in binarize(tree).branches] == ["y", "z", "x"]
    assert [node.relation for node in binarize(tree, "left").branches] == ["x", "y", "z"]


def test_an_annotated_list_within_a_list_stays_nested():
    tree = make_tree(("NN", "list", "a", ("NN", "list", "b", "c")))
    assert debinarize(binarize(tree)) == tree


@given(trees(forests=True), st.sampled_from(["right", "left"]))
def test_binarising_is_undone_exactly(tree, branching):
    binary = binarize(tree, branching)
    assert all(len(node.children) == 2 for node in binary.branches)
    assert debinarize(binary) == tree
