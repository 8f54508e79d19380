from functools import cache
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rsttree.core.binarize import binarize
from rsttree.core.document import Document
from rsttree.core.forest import join_forest
from rsttree.corpora import load_corpus
from rsttree.parsers.transition.oracle import build_tree, oracle
from rsttree.parsers.transition.system import Action, State
from tests.trees import chain, make_tree, trees

BINARY_VARIANTS = ["binary", "two-stage", "separate"]


def replay(tree, variant="multi", authors_rule=False):
    state, labels = State(len(tree.edus), authors_rule), {}
    for step in oracle(tree, variant, authors_rule):
        assert state.allows(step.action)
        state.apply(step.action)
        labels[state.stack[-1]] = step.label
    assert state.is_final
    return build_tree(tree.document, state, variant, labels, {})


def nodes(tree):
    """With one relation a node, as the second stage gives. One list in GCDT has two."""
    return [node._replace(added=None, relations=node.relation) for node in tree.nodes]


def has_one_satellite_a_node(tree):
    return all(node.nuclearity.count("S") < 2 for node in tree.branches)


@cache
def shapes(size):
    """Every tree over so many EDUs, with every node a list."""
    if size == 1:
        return ["unit"]
    found = []
    for count in range(1, size):
        for cuts in combinations(range(1, size), count):
            sizes = [end - start for start, end in zip((0, *cuts), (*cuts, size), strict=True)]
            found += [("N" * len(sizes), "list", *children) for children in product(*map(shapes, sizes))]
    return found


def test_multi_rebuilds_every_shape_up_to_eight_edus_and_the_authors_rule_does_not():
    every = [make_tree(shape) for size in range(1, 9) for shape in shapes(size)]
    assert all(replay(tree) == tree for tree in every)
    of_eight = every[-len(shapes(8)) :]
    assert len(of_eight) == 4279
    assert sum(replay(tree, authors_rule=True) != tree for tree in of_eight) == 391


@pytest.mark.parametrize("variant", BINARY_VARIANTS)
def test_binary_oracles_rebuild_every_binarised_shape(variant):
    for tree in map(make_tree, shapes(6)):
        assert nodes(binarize(replay(tree, variant))) == nodes(binarize(tree))


@given(trees(forests=True), st.sampled_from(["multi", *BINARY_VARIANTS]))
def test_any_tree_is_rebuilt_but_for_the_order_in_which_satellites_attach(tree, variant):
    rebuilt, joined = replay(tree, variant), join_forest(tree)
    assert nodes(binarize(rebuilt)) == nodes(binarize(joined))
    if variant == "multi" and has_one_satellite_a_node(tree):
        assert nodes(rebuilt) == nodes(joined)


@pytest.mark.parametrize(
    ("variant", "reduction", "made"),
    [("binary", "R-N̂", [[1, 2], [0, 4], [5, 3]]), ("multi", "R̂", [[0, 1, 2], [5, 3]])],
)
def test_the_papers_table_1(variant, reduction, made):
    tree = make_tree(("NS", "summary", ("NNN", "list", "e1", "e2", "e3"), "e4"))
    steps = list(oracle(tree, variant, authors_rule=variant == "multi"))
    assert [step.action for step in steps] == ["SH", "SH", "SH", reduction, reduction, "SH", "R-NS"]
    assert [step.label for step in steps if step.label] == ["NN:list", "NN:list", "NS:summary"]
    state, stacks = State(4, authors_rule=True), []
    for step in steps:
        state.apply(step.action)
        stacks.append(" ".join(f"{state.parts[at].start + 1}:{state.parts[at].end}" for at in state.stack))
    assert stacks == ["1:1", "1:1 2:2", "1:1 2:2 3:3", "1:1 2:3", "1:3", "1:3 4:4", "1:4"]
    assert list(state.nodes().values()) == made


def test_two_nuclei_stay_nn_and_the_baseline_has_no_flat_form():
    tree = make_tree(("NN", "contrast", "a", ("NNN", "list", "b", "c", "d")))
    reductions = {variant: [step.action for step in oracle(tree, variant)][4:] for variant in ("multi", "two-stage")}
    assert reductions == {"multi": ["R-N̂", "R̂", "R-NN"], "two-stage": ["R-NN"] * 3}


def test_the_joins_of_a_forest_are_not_annotated():
    forest = make_tree("A title", ("NS", "detail", "a", "b"))
    assert [step.annotated for step in oracle(forest) if step.label] == [True, False]


@given(st.integers(1, 30), st.sampled_from(["multi", "binary"]), st.booleans(), st.randoms(use_true_random=False))
def test_any_legal_actions_end_in_a_valid_tree(size, variant, authors_rule, random):
    state, steps = State(size, authors_rule), 0
    actions = [action for action in Action if variant == "multi" or action is not Action.FLAT_REDUCE]
    while legal := [action for action in actions if state.allows(action)]:
        state.apply(random.choice(legal))
        steps += 1
    assert state.is_final and steps == 2 * size - 1
    labels = {index: f"{state.parts[index].nuclearity}:{random.choice('ab')}" for index in state.nodes()}
    tree = build_tree(Document.from_edus(["unit"] * size), state, variant, labels, {})
    assert (tree.root.start, tree.root.end) == (0, size)


def test_depth_and_width_need_no_recursion():
    for tree in chain(10_000), make_tree(("N" * 10_000, "list", *["unit"] * 10_000)):
        assert replay(tree) == tree


@pytest.mark.parametrize("name", ["gum", "gcdt"])
def test_every_treebank_tree_is_rebuilt(corpora, name):
    for tree in map(join_forest, load_corpus(corpora / name).partition("all")):
        assert nodes(replay(tree)) == nodes(tree)
        for variant in BINARY_VARIANTS:
            assert nodes(binarize(replay(tree, variant))) == nodes(binarize(tree))
