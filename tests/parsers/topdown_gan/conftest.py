from types import SimpleNamespace

import pytest

from rsttree.core.words import Word
from rsttree.parsers.registry import make_config
from rsttree.parsers.topdown_gan import TopDownParser
from tests.models import STORIES


@pytest.fixture
def untrained(tiny_settings, tmp_path):
    """Makes a tiny parser and its trainer."""

    def make(preset=None, trees=STORIES, device="cpu", **settings):
        run = SimpleNamespace(
            device=device,
            workspace=tmp_path,
            track=lambda items, description: items,
            words_of=lambda document: [Word(0, "SCONJ", "mark"), Word(8, "DET", "det")],
        )
        return TopDownParser.untrained(make_config(TopDownParser, preset, tiny_settings | settings), trees, run)

    return make
