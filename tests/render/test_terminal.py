from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from rsttree.render.terminal import draw_terminal
from tests.render.examples import WALK, jumping_forest
from tests.trees import chain, make_tree, trees


def test_branches_labels_and_text():
    assert draw_terminal(WALK, 80).splitlines() == [
        "╭ (1–4)",
        "├── S↓ concession  1  Although it rained,",
        "╰─┬ N (2–4)",
        "  ├── N            2  we left",
        "  ╰─┬ S↑ purpose (3–4)",
        "    ├── N list     3  to walk",
        "    ╰── N list     4  and to talk.",
    ]


def test_str_draws_at_the_width_of_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "38")
    assert str(WALK) == draw_terminal(WALK, 38) != draw_terminal(WALK, 80)


def test_one_edu_and_a_forest():
    assert draw_terminal(make_tree("Hello."), 80) == "•   1  Hello."
    assert len(draw_terminal(make_tree("Title", ("NS", "cause", "a", "b")), 80).split("\n\n")) == 2


@given(trees(forests=True), st.integers(38, 90))
def test_every_word_and_relation_is_drawn_within_the_width(tree, width):
    drawing = draw_terminal(tree, width)
    assert max(map(cell_len, drawing.splitlines())) <= width
    assert all(word in drawing for word in tree.text.split())
    assert all(node.relation in drawing for node in tree.branches)


def test_wide_characters_and_long_labels_wrap():
    drawing = draw_terminal(make_tree(("NS", "因" * 40, "雨很大，" * 30, "x" * 99)), 40)
    assert max(map(cell_len, drawing.splitlines())) <= 40
    assert (drawing.count("因"), drawing.count("雨"), drawing.count("x")) == (40, 30, 99)
    assert " ，" not in drawing


def test_control_characters_never_reach_the_terminal():
    drawing = draw_terminal(make_tree(("NS", "a\x1b[2Jb", "c\x07\x9bd\re", "f\u202eg\x00")), 80)
    assert drawing.replace("\n", "").isprintable()


def test_a_deep_tree_keeps_to_the_width():
    lines = draw_terminal(chain(10_000), 80).splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[-1].endswith("10000  unit 9999")
    assert len(lines) < 30_000


def test_secondary_edges_are_noted():
    assert "(2–3) [also cause: 2–3 → 4]" in draw_terminal(jumping_forest(), 80)
