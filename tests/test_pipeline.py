from itertools import count, islice

import pytest

import rsttree
from rsttree import RstError
from rsttree.core.document import MAX_CHARACTERS


@pytest.fixture(scope="module")
def parser(baseline_model):
    return rsttree.load(baseline_model)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda parser: parser(" \n"), "no text"),
        (lambda parser: parser(b"We left."), "not bytes"),
        (lambda parser: parser("a" * (MAX_CHARACTERS + 1)), "limit"),
        (lambda parser: parser("Мы ушли, хотя шёл rain."), "mostly in Cyrillic script.*trained on Latin"),
        (lambda parser: parser("We left.", units="words"), "edus, sentences"),
        (lambda parser: parser.from_edus("We left."), "not one string"),
        (lambda parser: parser.from_edus(["We left.", " "]), "EDU 2 is empty"),
        (lambda parser: list(parser.pipe("We left.")), "not one string"),
    ],
)
def test_refusals(parser, call, message):
    with pytest.raises(RstError, match=message):
        call(parser)


@pytest.mark.parametrize("text", ["The sign said 出口, so we left.", "12:30 🙂", "Ｗｅ 𝐥𝐞𝐟𝐭."])
def test_a_little_of_another_script_is_no_reason_to_refuse(parser, text):
    assert parser(text).text == text


def test_an_endless_stream_is_parsed_as_it_comes(parser):
    trees = islice(parser.pipe(f"Text {number}." for number in count()), 600)
    assert [tree.text for tree in trees] == [f"Text {number}." for number in range(600)]


def test_texts_before_a_bad_one_get_their_trees(parser):
    trees = parser.pipe(["We left.", ""])
    assert next(trees).text == "We left."
    with pytest.raises(RstError):
        next(trees)


def test_given_edus_keep_their_paragraphs(parser):
    assert parser.from_edus(["Title", "We left,", "and ran."], paragraphs=[1]).text == "Title\n\nWe left, and ran."


def test_every_exported_name_exists():
    assert all(getattr(rsttree, name).__name__ == name for name in rsttree.__all__)
