import io
from functools import partial
from xml.etree import ElementTree

import pytest

from rsttree import formats
from rsttree.render.svg import draw_svg
from rsttree.render.terminal import draw_terminal
from tests.render.examples import WALK
from tests.trees import make_tree


@pytest.fixture
def show(tmp_path, monkeypatch, cli):
    """Runs the command among some files, and gives its exit code, output and complaints."""
    monkeypatch.setenv("COLUMNS", "80")
    formats.write(WALK, "gold.rs3")
    for name, relation in ("fine", "causal-cause"), ("near", "causal-result"):
        formats.write(
            make_tree(("SN", relation, "Although it rained ,", "we left to walk and to talk .")), f"{name}.dis"
        )
    formats.write(make_tree("Another text."), "other.rs3")
    (tmp_path / "two.jsonl").write_text(2 * formats.dumps(WALK, "jsonl"))
    (tmp_path / "raw.txt").write_text(WALK.text)
    return partial(cli, "show")


def test_one_tree(show):
    assert show("gold.rs3") == (0, draw_terminal(WALK, 80) + "\n", "")
    assert show("two.jsonl")[1].count("we left") == 2


def test_pictures_go_to_files(show, tmp_path):
    assert show("gold.rs3", "-o", "a.svg") == show("gold.rs3", "fine.dis", "-o", "a.html") == (0, "", "")
    assert (tmp_path / "a.svg").read_text() == draw_svg(formats.read("gold.rs3"))
    assert "<h1>gold.rs3 against fine.dis</h1>" in (tmp_path / "a.html").read_text()


def test_two_trees_with_one_from_standard_input(show, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper((tmp_path / "fine.dis").open("rb")))
    code, drawing, _ = show("gold.rs3", "-")
    assert code == 0
    assert "≠ ├── S↓ concession [other has S causal-cause]" in drawing
    assert "\x1b" not in drawing


def test_relations_are_compared_as_written_or_by_class(show):
    assert "1 in relation" in show("fine.dis", "near.dis")[1]
    assert "no differences" in show("fine.dis", "near.dis", "--labels", "coarse")[1]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("missing.rs3", "missing.rs3: no such file"),
        ("raw.txt", "rsttree parse"),
        ("gold.rs3 missing.rs3", "missing.rs3: no such file"),
        ("gold.rs3 raw.txt", "raw.txt: this is raw text"),
        ("gold.rs3 other.rs3", "other.rs3: gold and prediction have different text"),
        ("gold.rs3 two.jsonl", "several documents"),
        ("gold.rs3 fine.dis -o a.svg", "cannot be compared as svg"),
        ("gold.rs3 fine.dis --to html -o gold.rs3", "is an input"),
    ],
)
def test_bad_input_gets_one_line(show, arguments, complaint):
    code, drawing, errors = show(*arguments.split())
    assert (code, drawing, errors.count("\n")) == (1, "", 1)
    assert complaint in errors


def test_the_two_channel_diagram(show, tmp_path):
    formats.write(make_tree(("NS", "<why>", "We left", "to walk.")), "pair.rs3")
    lines = show("pair.rs3", "--diagram")[1].splitlines()
    assert (lines[1:3], lines[5:7], lines[-1]) == ([" ·  0  ·", "-1  · -1"], [" ·  1  ·", "-1  · -1"], "1 = NS:<why>")
    assert show("pair.rs3", "--diagram", "-o", "pair.svg")[0] == 0
    assert "1 = NS:<why>" in ElementTree.parse(tmp_path / "pair.svg").getroot().itertext()
    assert show("pair.rs3", "pair.rs3", "--diagram")[0] == 1
