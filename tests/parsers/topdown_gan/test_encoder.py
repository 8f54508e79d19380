import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from rsttree import Document, RstError
from rsttree.core.layout import plain_document
from rsttree.parsers.topdown_gan import segmenter
from rsttree.parsers.topdown_gan.segmenter import OPENS_EDU, cut
from tests.models import STORIES, save_encoder


@pytest.fixture
def encoder(untrained):
    return untrained()[0].model.encoder


@pytest.mark.parametrize("text", [STORIES[0].text * 30, "pump " * 700], ids=["sentences", "one sentence"])
def test_every_piece_is_encoded_once_however_long_the_text(encoder, text):
    (pieces,) = encoder.tokenize([Document(text)])
    assert len(pieces) > 10 * encoder.model.config.max_position_embeddings
    places = np.concatenate([places for places, _ in encoder([pieces])])
    assert sorted(places) == list(range(len(pieces)))


def test_windows_are_cut_between_sentences(encoder):
    (pieces,) = encoder.tokenize([Document("The pipe burst. " * 50)])
    assert {length % 4 for length in pieces.window_lengths(21)} == {0}


def test_special_tokens_in_a_text_are_text(encoder):
    (pieces,) = encoder.tokenize([Document("we [SEP] went [CLS]")])
    assert not set(encoder.markers) & set(pieces.ids)


def test_markers_follow_each_edu(encoder):
    document = Document.from_edus(["we ate", "soup"])
    (pieces,) = encoder.tokenize([document])
    we, ate, soup = pieces.ids
    assert pieces.with_markers(pieces.of_edus(document), [3, 2]).ids.tolist() == [we, ate, 3, 2, soup, 3, 2]


def test_no_cut_falls_inside_a_word_a_number_or_an_address(encoder):
    document = plain_document("# wx **bold** 3.5 http://a.b/c?d x—y 下雨")
    (pieces,) = encoder.tokenize([document])
    everywhere = 9 * torch.eye(3)[[OPENS_EDU] * len(pieces)]
    expected = ["# wx", "**bold**", "3.5", "http://a.b/c?d", "x", "—", "y", "下", "雨"]
    assert cut(document, pieces, everywhere).edu_texts == expected


def test_an_encoder_that_cannot_be_downloaded_gets_one_line(tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    command = [sys.executable, "-m", "rsttree", "parse", "-"]
    result = subprocess.run(command, input="We left.", env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "cannot download or load the encoder FacebookAI/roberta-base" in result.stderr


def test_tags_do_not_depend_on_how_many_pieces_are_convolved_at_once(untrained, monkeypatch):
    model = untrained()[0].model
    documents = model.encoder.tokenize([tree.document for tree in STORIES])
    whole = model.tag(documents).tag_scores
    monkeypatch.setattr(segmenter, "_PIECES_AT_ONCE", 7)
    torch.testing.assert_close(model.tag(documents).tag_scores, whole)


def test_an_encoder_saved_without_its_tokeniser_is_refused(untrained, tmp_path):
    folder = save_encoder(tmp_path / "encoder")
    for path in folder.glob("token*"):
        path.unlink()
    with pytest.raises(RstError, match="no tokeniser"):
        untrained(encoder=str(folder))
