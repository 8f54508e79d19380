"""What every parser must do. Any installed plug-in is tested too: select it with `-k NAME`."""

from importlib.metadata import entry_points

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rsttree
from rsttree import Document
from rsttree.core.labels import merge_label
from rsttree.formats import WRITABLE
from tests.models import STORIES
from tests.trees import WORDS, make_tree, structure

PARSERS = sorted({"right-branching", *entry_points(group="rsttree.parsers").names})
TEXTS = [
    "Good soup.",
    "x",
    "?!",
    "***",
    "\u200b",
    "  Because it rained,\r\nwe left.\t\r\n\r\n# Later\r\n\r\n- First we ate,\r\n- then we slept.  ",
    "See https://example.org/a?b=c,d 👩‍👩‍👧 or [SEP] </s> [CLS] <mask>, the sign 雨 and nai\u0308ve \x00 \ud83d too.",
    "word " * 5000,
    "a" * 5000,
    STORIES[0].text * 40,
]


@pytest.fixture(scope="module", params=PARSERS)
def train(request, example_plugin, tiny_settings, tmp_path_factory):
    settings = tiny_settings if request.param == "topdown-gan" else {}
    return lambda corpus: rsttree.train(request.param, corpus, tmp_path_factory.mktemp("model"), settings=settings)


@pytest.fixture(scope="module")
def model(train, tiny_corpus):
    return train(tiny_corpus)


def assert_covers(tree, text):
    assert tree.text == text
    assert "".join("".join(tree.edus).split()) == "".join(text.split())
    assert (tree.root.start, tree.root.end) == (0, len(tree.edus))


@pytest.mark.parametrize("text", TEXTS, ids=lambda text: ascii(text[:12]))
def test_text_in_equals_text_out(model, text):
    assert_covers(model(text), text)


@given(st.lists(st.sampled_from([*WORDS, " ", "\n", "\n\n", "**", "# ", "\xa0"]) | st.text(max_size=3)).map("".join))
def test_any_text_gives_a_tree(model, text):
    text = f"{text} and that was all, or so they say in these parts" * 2
    assert_covers(model.parser.parse([Document(text)])[0], text)


def test_given_edus_are_kept(model):
    edus = ["Because the pi", "pe burst, the cellar flooded. First we", "\u200b", "🙂", ",", "left."]
    assert model.from_edus(edus).edus == edus


def test_parse_uses_the_edus_that_segment_gives(model):
    assert [tree.document for tree in model.pipe(TEXTS)] == list(model.segment_all(TEXTS))


def test_paragraphs_are_never_crossed(model):
    assert model("the pipe\n\nburst").edus == ["the pipe", "burst"]


def test_sentences_as_leaves(model):
    expected = [" ".join(STORIES[0].edus[:2]), " ".join(STORIES[0].edus[2:])]
    assert model(STORIES[0].text, units="sentences").edus == expected


def test_a_tree_does_not_depend_on_its_batch(model):
    texts = [*TEXTS[:7], *(tree.text for tree in STORIES), STORIES[1].document]
    assert [structure(tree) for tree in model.pipe(texts)] == [structure(model(text)) for text in texts]


def test_no_documents(model):
    assert model.parser.parse([]) == model.parser.segment([]) == []


def test_labels_come_from_training_and_have_a_confidence(model):
    assert set(model.manifest.labels) <= {"NS:what-next", "SN:Why:so", "NN:and-then"}
    nodes = rsttree.binarize(model(STORIES[0].document)).branches
    assert len(nodes) == 4
    assert all(merge_label(node) in model.manifest.labels and 0 < node.confidence <= 1 for node in nodes)


def test_one_leaf_suits_every_writer_and_the_scorer(model):
    tree = model.from_edus(["Good soup."])
    assert all("Good" in rsttree.dumps(tree, format) for format in WRITABLE)
    assert rsttree.evaluate([tree, STORIES[0]], [tree, STORIES[0]]).parseval.full.f1 == 100


def test_one_seed_gives_one_model_and_it_survives_saving(model, train, tiny_corpus):
    again = train(tiny_corpus)
    assert again.manifest == model.manifest
    assert rsttree.load(again.folder)(STORIES[2].text) == model(STORIES[2].text)


def test_forests_and_single_edus_can_be_trained_on(train, tmp_path):
    forest = make_tree("A title", ("NS", "detail", "The pipe burst,", "which was bad."), "The end")
    for number, tree in enumerate([forest, forest, forest, make_tree("Good soup."), make_tree("One", "Two")]):
        rsttree.write(tree, tmp_path / f"{number}.rs3")
    assert train(tmp_path).manifest.labels == ["NS:detail"]
