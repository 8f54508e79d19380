import pytest
from hypothesis import given
from rich.cells import cell_len

from rsttree.errors import RstError
from rsttree.render.differences import compare
from rsttree.render.outline import edu_range
from rsttree.render.terminal_pair import draw_terminal_pair
from tests.render.examples import WALK, jumping_forest, random_tree
from tests.trees import make_tree, trees

RESEGMENTED = make_tree(("SN", "cause", "Although it rained ,", ("NS", "Purpose", "we left", "to walk and to talk .")))


def kinds(side):
    return {edu_range(side.tree.nodes[number]): difference.kind for number, difference in side.differences.items()}


@given(trees(forests=True))
def test_a_tree_does_not_differ_from_itself(tree):
    assert [side.differences for side in compare(tree, tree)] == [{}, {}]


def test_spans_and_nuclearity():
    first, second = compare(
        make_tree(("NS", "cause", ("NS", "cause", "a", "b"), "c")),
        make_tree(("NS", "cause", "a", ("NS", "cause", "b", "c"))),
    )
    assert (kinds(first), kinds(second)) == ({"1–2": "span", "2": "nuclearity"}, {"2–3": "span", "2": "nuclearity"})


def test_other_tokens_and_edus_leave_the_shared_nodes_matched():
    first, second = compare(WALK, RESEGMENTED)
    assert kinds(first) == {"1": "relation", "3": "segmentation", "4": "segmentation"}
    assert kinds(second) == {"1": "relation", "3": "segmentation"}
    assert (first.blocks, second.blocks) == ([0, 1, 2, 2], [0, 1, 2])


def test_relations_can_be_compared_by_class():
    assert "1" not in kinds(compare(WALK, RESEGMENTED, lambda relation: relation[:1].lower())[0])


def test_different_texts_are_refused():
    with pytest.raises(RstError, match="different text"):
        compare(WALK, make_tree("Something else"))


def test_wide_terminals_keep_the_same_text_abreast():
    lines = draw_terminal_pair(compare(WALK, RESEGMENTED), ["gold", "mine"], 160).splitlines()
    assert "gold: 3 of 7 nodes differ (2 in segmentation, 1 in relation)" in lines[0]
    assert any(line.count("we left") == 2 and "≠" not in line for line in lines)
    assert any(line.startswith("≠") and "concession [other has S cause]" in line for line in lines)


@pytest.mark.parametrize("width", [1, 60, 110, 200])
@pytest.mark.parametrize("tree", [random_tree(60), jumping_forest()], ids=["tree", "forest"])
def test_a_pair_is_whole_and_keeps_to_the_width(tree, width):
    flat = make_tree(("N" * len(tree.edus), "list", *tree.edus))
    pair = compare(tree, flat)
    drawing = draw_terminal_pair(pair, ["a", "b"], width)
    assert max(map(cell_len, drawing.splitlines())) <= max(width, 38)
    assert drawing.count("≠") == sum(len(side.differences) for side in pair)


def test_color_is_only_for_differences():
    drawing = draw_terminal_pair(compare(WALK, RESEGMENTED), ["a\x1b[2J", "b"], 80, color=True)
    assert all(line.startswith("\x1b[31m≠") for line in drawing.splitlines() if "≠" in line)
    assert all("\x1b" not in line for line in drawing.splitlines() if "we left" in line or "differ" in line)
