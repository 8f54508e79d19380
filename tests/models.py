"""Fixtures for a tiny corpus, a tiny encoder and models trained on them. None needs the network."""

import os
import tomllib
from pathlib import Path

import pytest

import rsttree
from tests.trees import make_tree

EXAMPLES = Path(__file__).parent.parent / "examples"
CLAUSES = [
    ("the pipe burst", "the cellar flooded", "we called a plumber", "we bought a pump"),
    ("the bus was late", "Ann missed the film", "she read a book", "she walked home"),
    ("the oven broke", "the bread stayed raw", "we ate soup", "we went out"),
    ("the wind rose", "the boats came in", "we tied them up", "we went home"),
    ("the dog barked", "the baby woke", "Tom sang a song", "he made tea"),
]


def story(cause, effect, first, second, name=""):
    """A tree with labels that no treebank uses."""
    return make_tree(
        (
            "NS",
            "what-next",
            ("SN", "Why:so", f"Because {cause},", f"{effect}."),
            ("NNN", "and-then", f"First {first},", f"then {second},", "and that was all."),
        ),
        name=name,
    )


STORIES = [story(*clauses, name=f"story{number}") for number, clauses in enumerate(CLAUSES)]


def save_encoder(folder, kind="bert", **sizes):
    """A randomly initialised encoder, with a tokeniser that knows the stories' words and the letters."""
    import torch
    from transformers import AutoConfig, AutoModel, BertTokenizer

    words = {word.strip(",.") for tree in STORIES for word in tree.text.lower().split()}
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted({*words, *letters, *",.[]"})]
    pieces += [f"##{letter}" for letter in letters]
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = sizes or {"intermediate_size": 32, "max_position_embeddings": 48}
    torch.manual_seed(0)
    config = AutoConfig.for_model(
        kind, vocab_size=len(pieces), hidden_size=32, num_hidden_layers=2, num_attention_heads=2, **sizes
    )
    AutoModel.from_config(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def example_plugin(tmp_path_factory):
    """The example plug-in, registered as pip would register it, for this process and its children."""
    source, site = EXAMPLES / "right_branching", tmp_path_factory.mktemp("site")
    points = tomllib.loads((source / "pyproject.toml").read_text())["project"]["entry-points"]["rsttree.parsers"]
    info = site / "rsttree_right_branching-0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: rsttree-right-branching\nVersion: 0\n")
    (info / "entry_points.txt").write_text("[rsttree.parsers]\n" + "".join(f"{k} = {v}\n" for k, v in points.items()))
    with pytest.MonkeyPatch.context() as patch:
        for path in source, site:
            patch.syspath_prepend(path)
            patch.setenv("PYTHONPATH", str(path), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def tiny_corpus(tmp_path_factory):
    """A flat folder of five rs3 files."""
    folder = tmp_path_factory.mktemp("stories")
    for tree in STORIES:
        rsttree.write(tree, folder / f"{tree.document.name}.rs3")
    return folder


@pytest.fixture(scope="session")
def tiny_settings(tmp_path_factory):
    """Settings under which the top-down parser learns the stories in a second or two."""
    sizes = dict.fromkeys(
        ["piece_size", "hidden_size", "split_size", "label_size", "split_child_size", "label_child_size"], 32
    )
    encoder = str(save_encoder(tmp_path_factory.mktemp("encoder")))
    return {"encoder": encoder, "epochs": 20, "learning_rate": 0.01, "dropout": 0.0, **sizes}


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, tiny_corpus, tiny_settings):
    """The folder of a top-down model trained on the stories."""
    return rsttree.train("topdown-gan", tiny_corpus, tmp_path_factory.mktemp("tiny"), settings=tiny_settings).folder


@pytest.fixture(scope="session")
def baseline_model(tmp_path_factory, tiny_corpus, example_plugin):
    """The folder of a right-branching model, which loads without torch."""
    return rsttree.train("right-branching", tiny_corpus, tmp_path_factory.mktemp("baseline")).folder
