import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rsttree.parsers.reading import read_plainly

PLAIN = """The café News "We don't know," she said (twice), so it's a well-known risk... It cost $5."""


@pytest.mark.parametrize(
    "typed",
    [
        PLAIN,
        unicodedata.normalize("NFD", PLAIN),
        PLAIN.replace(" ", "\xa0"),
        " \t" + PLAIN.replace(" ", " \r\n") + "\n",
        PLAIN.replace("known", "kno\xadwn").replace("risk", "\u200brisk"),
        "The café News “We don’t know,” she said (twice), so it’s a well-known risk… It cost $5.",
        """The café News " We do n't know , " she said -LRB- twice -RRB- , so it 's """
        "a well - known risk... It cost $ 5 .",
        """## The café\n\nNews\n====\n> "We **don't** know," she [said](http://a.b/c) (_twice_),\n"""
        "* so it's a `well-known` risk...\n• It cost $5.",
    ],
)
def test_every_way_of_typing_reads_alike(typed):
    assert read_plainly(typed).text == PLAIN


@pytest.mark.parametrize("text", ["2 * 3 * 4 is a_b_c, or -5.", "Wait - no, stop.", "See #3 and a [note] (here)."])
def test_what_only_resembles_markup_is_read(text):
    assert read_plainly(text).text == text


def test_spaces_between_chinese_words_are_not_read():
    assert read_plainly("因为 下雨 ， 我们 in 2020 走 了 。").text == "因为下雨，我们in 2020走了。"


@given(
    st.lists(st.sampled_from(["a", "word", " ", "\n", "**", "# ", " ,", '"', "[", "](x)", "…", "\u200b"])).map("".join)
)
def test_offsets_lead_back_to_the_text(text):
    text += "z"
    reading = read_plainly(text)
    assert len(reading.offsets) == len(reading.text) + 1
    assert (np.diff(reading.offsets) >= 0).all()
    assert all(text[at] == read for read, at in zip(reading.text, reading.offsets, strict=False) if read.isalpha())
