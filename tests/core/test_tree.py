import pytest

from rsttree.core.document import Document, Span
from rsttree.core.tree import SecondaryEdge, Signal, TreeBuilder
from rsttree.errors import RstError
from tests.trees import chain, make_tree


def builder():
    return TreeBuilder(Document.from_edus("abcd"))


def test_a_tree_tells_its_text_and_its_order():
    tree = make_tree(("NS", "cause", ("NN", "list", "a", "b"), "c"))
    assert (tree.root.relation, tree.root.relations) == ("cause", ("span", "cause"))
    assert [tree.text_of(tree.nodes[index]) for index in tree.preorder()] == ["a b c", "a b", "a", "b", "c"]


def test_trees_are_equal_whatever_order_they_were_built_in():
    trees = []
    for pairs in ([0, 1], [2, 3]), ([2, 3], [0, 1]):
        building = builder()
        nodes = [building.branch(pair, "NS", "cause") for pair in pairs]
        edges = [SecondaryEdge(node, 0, "list") for node in nodes]
        signals = [Signal(index, "dm", str(pair), on_edge=True) for index, pair in enumerate(pairs)]
        trees.append(building.build(edges, signals))
    assert trees[0] == trees[1]


@pytest.mark.parametrize(
    "children, nuclearity, relations, problem",
    [
        ([0], "N", "list", "two or more children"),
        ([0, 1], "SS", "cause", "nuclearity SS"),
        ([0, 1, 2], "NNS", ["list", "list", "cause"], "nuclearity NNS"),
        ([0, 1], "NN", "span", "must have `span`"),
        ([0, 1], "NS", ["cause", "cause"], "must have `span`"),
        ([0, 2, 1, 3], "NNNN", "list", "cross or are out of order"),
    ],
)
def test_a_broken_node_cannot_be_built(children, nuclearity, relations, problem):
    building = builder()
    building.branch(children, nuclearity, relations)
    with pytest.raises(RstError, match=problem):
        building.build()


def test_a_node_has_one_parent():
    building = builder()
    building.branch([0, 1], "NS", "cause")
    building.branch([1, 2], "NS", "cause")
    with pytest.raises(RstError, match="another parent"):
        building.build()


@pytest.mark.parametrize(
    "edges, signals",
    [([SecondaryEdge(0, 9, "list")], []), ([], [Signal(9, "dm", "")]), ([], [Signal(0, "dm", "", (Span(0, 99),))])],
)
def test_links_must_point_into_the_tree(edges, signals):
    with pytest.raises(RstError, match=r"does not exist|outside the text"):
        builder().build(edges, signals)


def test_a_forest_has_no_one_root():
    with pytest.raises(RstError, match="forest of 2 trees"):
        _ = make_tree("Title", ("NS", "cause", "a", "b")).root


def test_renaming_leaves_the_original_alone():
    tree = make_tree("a", name="old")
    assert (tree.named("new").document.name, tree.document.name) == ("new", "old")


def test_depth_needs_no_recursion():
    assert len(list(chain(10_000).preorder())) == 19_999
