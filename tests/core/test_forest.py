import pytest
from hypothesis import given

from rsttree.core.binarize import binarize
from rsttree.core.document import Document
from rsttree.core.forest import join_forest, split_forest
from rsttree.core.tree import Added, TreeBuilder
from rsttree.errors import RstError
from tests.trees import trees


def forest(*pairs):
    builder = TreeBuilder(Document.from_edus("abcd"))
    for pair in pairs:
        builder.branch(pair, "NS", "cause")
    return builder.build()


@given(trees(forests=True))
def test_joins_are_marked_and_come_off_again(tree):
    joined = join_forest(tree)
    assert len(joined.roots) == 1
    assert sum(node.added is not Added.JOIN for node in joined.branches) == len(tree.branches)
    assert split_forest(joined) == tree
    assert split_forest(binarize(joined)) == binarize(tree)


def test_a_tree_may_jump_over_a_loose_edu():
    tree = forest([0, 2])
    joined = join_forest(tree)
    assert [(node.start, node.end) for node in joined.branches if not node.added] == [(0, 3)]
    assert split_forest(joined) == tree


def test_trees_that_cross_cannot_be_joined():
    with pytest.raises(RstError, match="cross at EDU 2"):
        join_forest(forest([0, 2], [1, 3]))
