import shutil

import pytest

import rsttree
from rsttree.parsers.transition import sources
from rsttree.parsers.transition.parser import open_syntax


@pytest.fixture(scope="session")
def analyser():
    return open_syntax("en-transition", "cpu")


@pytest.fixture
def own_pipeline(tmp_path):
    """A folder of Stanza models, as a user would make one."""
    folder = tmp_path / "my-stanza"
    folder.mkdir()
    for part, path in sources.find_files("en-transition").items():
        shutil.copy(path, folder / f"{part}.pt")
    return folder


@pytest.fixture
def train(tiny_corpus, tmp_path):
    return lambda name="model", **settings: rsttree.train("transition", tiny_corpus, tmp_path / name, settings=settings)
