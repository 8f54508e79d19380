import pytest
from hypothesis import given

from rsttree import formats
from rsttree.core.document import Document
from rsttree.corpora import load_corpus
from rsttree.errors import RstError
from tests.trees import make_tree, trees


def rows(*lines):
    """CoNLL-U from comments, blank lines and `(id, form, misc)` tokens."""
    return "".join(
        (line if isinstance(line, str) else "\t".join([str(line[0]), line[1], *"_______", line[2]])) + "\n"
        for line in lines
    )


def read(text):
    return list(formats.loads_all(text, "conllu"))


GUM_STYLE = rows(
    "# newdoc id = storm",
    "# newpar",
    "# newpar_block = head (1 s)",
    "# text = Storm",
    (1, "Storm", "Discourse=heading:1->3:1|Entity=(1)"),
    "",
    "# newpar",
    "# text = It's wet, so stay.",
    ("1-2", "It's", "_"),
    (1, "It", "Discourse=cause:2->3:0:_"),
    (2, "'s", "_"),
    (3, "wet", "SpaceAfter=No"),
    (4, ",", "_"),
    ("4.1", "you", "_"),
    (5, "so", "Discourse=ROOT:3:0"),
    (6, "stay", "SpaceAfter=No"),
    (7, ".", "_"),
    "",
)


def test_discourse_marks_give_the_tree_over_the_untokenised_text():
    (tree,) = read(GUM_STYLE)
    assert tree.nodes == make_tree(("SN", "heading", "a", ("SN", "cause", "b", "c"))).nodes
    assert tree.edus == ["Storm", "It's wet,", "so stay."]
    assert (tree.text, tree.document.name) == ("Storm\n\nIt's wet, so stay.", "storm")
    assert tree.document.paragraph_starts == tree.document.sentence_starts == (0, 7)


@pytest.mark.parametrize(
    "old, new", [("\n", "\r\n"), ("\n", "\r"), ("\n", "\n\n"), ("\n\n", "\n"), ("\n", " \t\n"), ("# text", "# other")]
)
def test_saving_it_another_way_changes_nothing(old, new):
    assert read(GUM_STYLE.replace(old, new)) == read(GUM_STYLE)


@pytest.mark.parametrize(
    "newdoc, begin, inside",
    [("newdoc id", "BeginSeg=Yes", "_"), ("newdoc_id", "BeginSeg=Yes", "_"), ("newdoc id", "Seg=B-seg", "Seg=O")],
)
def test_each_disrpt_edition_gives_edus(newdoc, begin, inside):
    tokens = [(1, "#", begin), (2, "10  000", inside), (3, '"so', begin), ""]
    first, second = read(rows(f"# {newdoc} = a", *tokens, f"# {newdoc} = b", *tokens))
    assert (first.name, second.name) == ("a", "b")
    assert first.edu_texts == ["# 10  000", '"so']
    assert first.sentence_starts == ()


def test_a_row_of_nine_columns_keeps_its_mark():
    text = rows((1, "Go", "BeginSeg=Yes"), (2, "now", "BeginSeg=Yes")).replace("\t_\tBegin", "\tBegin")
    assert read(text)[0].edu_texts == ["Go", "now"]


@pytest.mark.parametrize(
    "marks, words, edus",
    [
        (["BeginSeg=Yes", "_", "_"], ["de", "o"], ["Vim", "do mar"]),
        (["_", "BeginSeg=Yes", "_"], ["de", "o"], ["Vim", "do mar"]),
        (["_", "_", "BeginSeg=Yes"], ["de", "o"], ["Vim de", "o mar"]),
        (["_", "_", "BeginSeg=Yes"], ["d", "o"], ["Vim d", "o mar"]),
    ],
)
def test_marks_on_and_inside_a_multiword_token(marks, words, edus):
    lines = zip(["2-3", 2, 3], ["do", *words], marks, strict=True)
    assert read(rows((1, "Vim", "BeginSeg=Yes"), *lines, (4, "mar", "_")))[0].edu_texts == edus


def test_a_file_without_marks_is_unsegmented_text():
    (document,) = read(rows((1, "Go", "_"), "", (1, "Stay", "_")))
    assert document == Document("Go Stay", sentence_starts=(0, 3))


def test_signals_are_not_dropped_in_silence(caplog):
    read(GUM_STYLE.replace("2->3:0:_", "2->3:0:dm-so-6-gold"))
    assert "signals" in caplog.text


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("cause:2->3:0:_", "cause", "line 10: EDU 2 needs a mark"),
        ("cause:2->3", "cause:7->3", "line 10: EDU 2 of this document is numbered 7"),
        ("cause:2->3", "cause:2->9", "head 9"),
        ("3\twet\t", "3 wet ", "line 12: expected"),
        (GUM_STYLE, "# nothing\n", "no token lines"),
    ],
)
def test_broken_files_are_refused_with_the_place(old, new, message):
    with pytest.raises(RstError, match=message):
        read(GUM_STYLE.replace(old, new))


@given(trees(forests=True))
def test_random_trees_come_back(tree):
    (back,) = read(formats.dumps(tree, "conllu"))
    assert back.nodes == tree.nodes
    assert back.edus == [" ".join(edu.split()) for edu in tree.edus]
    assert back.document.sentence_starts == ()


def test_awkward_relation_names_come_back():
    tree = make_tree(("NS", "a|b: 5%_m", ("NN", ["one two", "ROOT"], "x", "y"), "z"))
    assert read(formats.dumps(tree, "conllu")) == [tree]


def test_unspaced_text_keeps_its_units():
    document = Document("下雨了，走吧。好。\n\n再见", sentence_starts=(0, 7, 11), paragraph_starts=(0, 11))
    document = document.cut_at([4, 7, 11])
    assert read(formats.dumps(document, "conllu")) == [document]


def test_gum_agrees_with_its_rs4(corpora):
    for tree in load_corpus(corpora / "gum").dev[::5]:
        found = formats.read(corpora / "gum" / "dep" / f"{tree.document.name}.conllu")
        assert (found.nodes, found.document) == (tree.nodes, tree.document)
