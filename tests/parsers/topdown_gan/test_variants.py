"""Each of the paper's variants learns the stories, and comes back whole from its files."""

import numpy as np
import pytest

import rsttree
from rsttree import Document, RstError
from rsttree.parsers.registry import make_config
from rsttree.parsers.topdown_gan import TopDownParser
from tests.models import STORIES, save_encoder

QUICK = {"epochs": 12, "batch_size": 1, "warmup_epochs": 9}


def assert_learns(parser, trainer):
    trainer.train(lambda epoch, losses: None)
    files = {name: trainer.checkpoint.with_name(name) for name in parser.save()}
    for name, content in parser.save().items():
        files[name].write_bytes(content)
    loaded = TopDownParser.load(parser.model.config, parser.labels, parser.encoder, files, "cpu")
    trees = loaded.parse([Document(tree.text) for tree in STORIES] + [Document("soup")])
    assert rsttree.evaluate(STORIES, trees[:-1]).parseval.full.f1 == 100


def write_vectors(path, header=""):
    words = sorted({word.strip(",.") for tree in STORIES for word in tree.text.lower().split()} | {",", ".", "a b"})
    vectors = np.random.default_rng(0).normal(size=(len(words), 16)).round(3)
    path.write_text(header + "".join(f"{w} {' '.join(map(str, v))} \r\n" for w, v in zip(words, vectors, strict=True)))
    return str(path)


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("frozen", {}),
        ("frozen", {"edu_encoder": "marker", "syntax_weight": 0.5}),
        (None, {"dummy_splits": True}),
        (None, {"three_classifiers": True, "adversarial": False}),
        ("static", {}),
        ("paper-english", {"split_child_size": 0, "label_child_size": 0}),
        ("paper-chinese", {"crop": True}),
    ],
    ids=str,
)
def test_variant(untrained, preset, settings):
    assert_learns(*untrained(preset, **QUICK, **settings))


def test_xlnet_with_markers(untrained, tmp_path):
    encoder = save_encoder(tmp_path / "xlnet", "xlnet", d_inner=32, d_head=16)
    assert_learns(*untrained("paper-xlnet", **QUICK, encoder=str(encoder), window=12))


@pytest.mark.parametrize("header", ["", "62 16\n"], ids=["glove", "word2vec"])
def test_word_vector_files(untrained, tmp_path, header):
    assert_learns(*untrained("static", **QUICK, encoder=write_vectors(tmp_path / "vectors.txt", header)))


def test_words_are_cut_as_the_vector_file_has_them(untrained, tmp_path):
    (tmp_path / "vectors.txt").write_text(
        "".join(f"{word} 1 2\n" for word in ["do", "n't", "下", "下雨", "了"]), "utf-8"
    )
    parser, _ = untrained("static", encoder=str(tmp_path / "vectors.txt"))
    (pieces,) = parser.model.encoder.tokenize([Document("Don't zzz 下雨了")])
    assert pieces.ids.tolist() == [1, 2, 0, 4, 5]


def test_a_broken_vector_file_is_refused_by_line(untrained, tmp_path):
    (tmp_path / "vectors.txt").write_text("rain 1 2\nsun 1 x\n")
    with pytest.raises(RstError, match=r"vectors\.txt: line 2"):
        untrained("static", encoder=str(tmp_path / "vectors.txt"))


@pytest.mark.parametrize(
    "settings",
    [{"three_classifiers": True, "adversarial": True}, {"word_table": True}, {"pos_size": 30}, {"filter_width": 81}],
    ids=str,
)
def test_settings_that_conflict(settings):
    with pytest.raises(RstError, match=r"bad setting"):
        make_config(TopDownParser, None, settings)
