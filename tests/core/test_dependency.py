import pytest
from hypothesis import given

from rsttree.core.binarize import binarize
from rsttree.core.dependency import Dependency, from_dependencies, to_dependencies
from rsttree.core.document import Document
from rsttree.errors import RstError
from tests.trees import make_tree, trees

LIST = ("NNN", "list", "B", "C", "D")


def arcs(tree, scheme):
    return [(arc.head, arc.relation) for arc in to_dependencies(tree, scheme)]


def build(*dependencies):
    return from_dependencies(Document.from_edus("abcd"[: len(dependencies)]), dependencies)


@pytest.mark.parametrize(
    "scheme, members",
    [("li", [(2, "list"), (2, "list")]), ("chain", [(2, "list"), (3, "list")]), ("hirao", [(1, "detail")] * 2)],
)
def test_the_schemes_differ_in_the_members_of_a_list(scheme, members):
    assert arcs(make_tree(("NS", "detail", "A", LIST)), scheme) == [(0, "ROOT"), (1, "detail"), *members]


def test_hirao_gives_several_roots_and_hangs_a_satellite_on_the_first_member():
    tree = make_tree(("SN", "detail", "A", ("NN", "list", LIST, "E")))
    assert arcs(tree, "hirao") == [(2, "detail"), *[(0, "ROOT")] * 4]


def test_order_counts_outwards_on_both_sides_together():
    tree = make_tree(("NS", "z", ("SN", "x", "A", LIST), "E"))
    assert [arc.order for arc in to_dependencies(tree)] == [1, 0, 0, 0, 2]


@given(trees(forests=True))
def test_li_converts_back(tree):
    assert from_dependencies(tree.document, to_dependencies(tree)) == tree


@given(trees())
def test_the_chain_is_li_on_the_right_binarised_tree(tree):
    assert arcs(tree, "chain") == arcs(binarize(tree), "li")


def test_order_is_a_rank():
    tree = build(Dependency(), Dependency(1, "x", order=3), Dependency(1, "y", order=7))
    assert tree == make_tree(("NS", "y", ("NS", "x", "a", "b"), "c"))


def test_on_a_tie_the_nearest_joins_first():
    tree = build(Dependency(), Dependency(1, "x"), Dependency(1, "list", True), Dependency(1, "y"))
    assert tree == make_tree(("NS", "y", ("NN", "list", ("NS", "x", "a", "b"), "c"), "d"))


@pytest.mark.parametrize(
    "dependencies, problem",
    [
        ([Dependency(), Dependency(5, "x")], "EDU 2 has head 5"),
        ([Dependency(), Dependency(3, "x"), Dependency(2, "x")], "above EDU 2 form a cycle"),
        ([Dependency(), Dependency(1, "x", order=1), Dependency(1, "x")], "EDUs 1 and 2 cross"),
    ],
)
def test_dependencies_that_are_no_tree_are_refused(dependencies, problem):
    with pytest.raises(RstError, match=problem):
        build(*dependencies)


def test_an_unknown_scheme_is_refused():
    with pytest.raises(RstError, match="li, chain or hirao"):
        to_dependencies(make_tree("a"), "Li")
