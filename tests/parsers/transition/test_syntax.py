import numpy as np
import pytest

from rsttree.core.document import Document
from rsttree.core.layout import plain_document
from rsttree.parsers.transition.system import Part
from rsttree.parsers.transition.units import Units
from rsttree.parsers.transition.words import DOCUMENT, PARAGRAPH, SENTENCE

SENTENCES = ["We left.", "The old pipe in the cellar burst because it was very cold.", "Ann called a plumber."]


def test_words_point_into_the_text_as_it_was_typed(analyser):
    text = "# News\r\n\r\nShe said “we **don’t**\r\nknow”. We left."
    words = analyser(plain_document(text))
    typed = [text[first : last + 1] for first, last in zip(words.firsts, words.lasts, strict=True)]
    assert typed == ["News", "She", "said", "“", "we", "do", "n’t", "know", "”", ".", "We", "left", "."]
    assert words.lemmas[2:7] == ["say", '"', "we", "do", "not"]
    assert {at: unit for at, unit in enumerate(words.breaks) if unit} == {0: DOCUMENT, 1: PARAGRAPH, 10: SENTENCE}


def test_known_sentences_replace_the_tokenisers(analyser):
    words = analyser(Document("We left. It rained and we ran.", sentence_starts=(0, 19)))
    assert [words.forms[at] for at in np.flatnonzero(words.breaks)] == ["We", "and"]


def test_states_belong_to_their_words_however_the_sentences_were_sorted(analyser):
    together = analyser(plain_document("\n\n".join(SENTENCES * 30)))
    alone = np.vstack([analyser(Document(sentence)).states for sentence in SENTENCES] * 30)
    assert np.allclose(together.states, alone, atol=0.05)


def test_documents_that_share_a_batch_get_the_words_that_each_gets_alone(analyser):
    texts = ["We left. It rained.\n\nSo we ran.", "**", "下雨了。We ran.", "No stop", "We left.", "No stop"]
    documents = [*map(plain_document, texts)]
    for together, alone in zip(analyser.each(documents), map(analyser, documents), strict=True):
        for column in "firsts", "lasts", "breaks", "forms", "tags", "heads":
            assert list(getattr(together, column)) == list(getattr(alone, column))


def test_the_refined_feature_is_the_mean_of_its_edus_means(analyser):
    document = Document.from_edus(["We left", "because the old pipe burst."])
    words = analyser(document)
    mean = words.states[:2].mean(0, dtype=np.float32) + words.states[2:].mean(0, dtype=np.float32)
    assert np.allclose(Units(document, words, True).vector(Part(0, 2, 0)), mean / 2, atol=1e-4)


def test_noise_is_seeded_and_leaves_no_trace(analyser):
    document = Document(SENTENCES[1])
    clean, noisy, again, after = (analyser(document, seed).states for seed in (None, 1, 1, None))
    assert np.array_equal(noisy, again) and np.array_equal(clean, after) and not np.array_equal(clean, noisy)


@pytest.mark.parametrize("text", ["and so on " * 1000, "one. " * 2000], ids=["no stops", "one paragraph"])
def test_long_runs_lose_no_word_and_have_no_long_arc(analyser, text):
    words = analyser(Document(text))
    assert "".join(words.forms) == text.replace(" ", "")
    assert abs(words.heads - np.arange(len(words))).max() < 120


@pytest.mark.parametrize("text", ["***", "\x80 \x9f", " \u200b"])
def test_a_text_with_nothing_to_read_has_one_word(analyser, text):
    assert len(analyser(Document(text))) == 1


def test_an_english_pipeline_reads_chinese_by_character(analyser):
    words = analyser(Document("下雨了。我们用GPS回家。"))
    assert words.forms == [*"下雨了。我们用", "GPS", *"回家。"]
    assert np.flatnonzero(words.breaks).tolist() == [0, 4]
