"""What holds for every format."""

import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rsttree.core.binarize import binarize
from rsttree.core.document import Document
from rsttree.core.forest import join_forest
from rsttree.core.tree import SecondaryEdge, Signal, Span, Tree, sorted_links
from rsttree.errors import RstError
from rsttree.formats import WRITABLE, dumps, loads, loads_all, read, read_all, write
from tests.trees import chain, make_tree, trees

TREE_FORMATS = ["rs3", "rs4", "dis", "rsd", "json", "jsonl"]
SAMPLE = make_tree("Café", ("SN", "cause", "It cost £5,", ("NNN", "list", "so “we”", "paid", "and left.")))
RICH = Path(__file__).parent / "data" / "version-1.json"


def essence(tree):
    return [edu.split() for edu in tree.edus], [node[:5] for node in tree.nodes]


@st.composite
def linked_trees(draw):
    tree = draw(trees(forests=True))
    tree = Tree(Document.from_edus(" ".join(edu.split()) for edu in tree.edus), tree.nodes)
    nodes, names = st.sampled_from(range(len(tree.nodes))), st.sampled_from(["dm", "a-1", "x:y|z;%2D", '<&">'])
    tokens = st.lists(st.sampled_from([Span(s, s + len(tree.text[s:].split()[0])) for s, _ in tree.document.edus]))
    edges = draw(st.lists(st.builds(SecondaryEdge, nodes, nodes, names), max_size=3, unique=True))
    details = names, names, tokens.map(tuple), st.sampled_from(["", "gold", "2-3"])
    signals = draw(st.lists(st.builds(Signal, nodes, *details, st.just(False)), max_size=4))
    signals += [draw(st.builds(Signal, st.just(index), *details, st.just(True))) for index in range(len(edges))]
    return Tree(tree.document, tree.nodes, *sorted_links(edges, signals))


@pytest.mark.parametrize("format", TREE_FORMATS)
@given(tree=trees(forests=True))
def test_trees_and_forests_come_back(format, tree):
    assert essence(loads(dumps(tree, format), format)) == essence(tree)
    assert essence(loads(dumps(join_forest(tree), format), format)) == essence(tree)
    assert essence(loads(dumps(binarize(join_forest(tree)), format), format)) == essence(binarize(tree))


@pytest.mark.parametrize("format", ["rs4", "rsd", "json"])
@given(tree=linked_trees())
def test_secondary_edges_and_signals_come_back(format, tree):
    assert loads(dumps(tree, format), format) == tree


@given(trees())
def test_edus_come_back(tree):
    assert essence(loads(dumps(tree, "edus"), "edus"))[0] == essence(tree)[0]


def test_a_blank_line_in_edus_opens_a_paragraph():
    (document,) = loads_all("\n  a \nb\n \n\nc\n\n", "edus")
    assert (document.text, dumps(document, "edus")) == ("a b\n\nc", "a\nb\n\nc\n")


@pytest.mark.parametrize("format", WRITABLE)
def test_every_writer_takes_a_single_leaf(format):
    assert "soup" in dumps(make_tree("Good soup."), format)


@pytest.mark.parametrize("format", TREE_FORMATS)
def test_a_long_chain_converts_in_linear_time(format):
    seconds = []
    for tree in chain(1_000), chain(10_000):
        start = time.process_time()
        assert loads(dumps(tree, format), format) == tree
        seconds.append(time.process_time() - start)
    assert seconds[1] < 40 * max(seconds[0], 0.02)


@pytest.mark.parametrize("format", [*TREE_FORMATS, "edus"])
@pytest.mark.parametrize("encoding, line_end", [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_a_file_saved_another_way_reads_the_same(tmp_path, format, encoding, line_end):
    text, path = dumps(SAMPLE, format), tmp_path / f"X.{format.upper()}"
    path.write_bytes(f"\n{text}\n \n".replace("\n", line_end).encode(encoding))
    assert read(path) == loads(text, format)


@pytest.mark.parametrize(
    "format, lost",
    [
        ("rs3", "secondary edges, signals, sentences, paragraphs, confidence, binarization marks"),
        ("rs4", "sentences, paragraphs, confidence, binarization marks"),
        ("edus", "relations, secondary edges, signals, sentences, confidence, binarization marks"),
        ("json", None),
    ],
)
def test_what_a_format_cannot_hold_is_one_warning(format, lost, caplog):
    dumps(read(RICH), format)
    assert caplog.messages == ([f"{format} does not hold {lost}; json keeps everything"] if lost else [])


def test_a_file_names_its_document(tmp_path):
    write(SAMPLE, tmp_path / "bill.rs3")
    assert [tree.document.name for tree in read_all(tmp_path / "bill.rs3")] == ["bill"]


@pytest.mark.parametrize(
    "name, text, problem",
    [
        ("a.txt", "Just words.", "raw text with no EDUs"),
        ("a.jsonl", dumps(SAMPLE, "jsonl") * 2, "several documents"),
        ("a.jsonl", "\n", "no document"),
        ("a.xyz", "words", "name one of these formats"),
        ("a.rs3", None, "no such file"),
    ],
    ids=["text", "several", "none", "extension", "missing"],
)
def test_read_wants_exactly_one_tree(tmp_path, name, text, problem):
    if text:
        (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(RstError, match=f"{name}: .*{problem}"):
        read(tmp_path / name)
