"""The bundled models, which are also saved folders of format version 1. Their encoders come from the hub."""

import subprocess
import sys
import textwrap

import pytest

import rsttree
from rsttree import pipeline
from rsttree.parsers.folder import BUNDLED, bundled_models
from tests.models import EXAMPLES
from tests.trees import structure

ENGLISH, CHINESE = "Although it rained, we left.", "虽然下雨了，但是我们还是出发了。"
ARTICLE = (EXAMPLES / "library.txt").read_text()


@pytest.fixture(scope="module")
def parser():
    return rsttree.load()


@pytest.mark.parametrize("name", bundled_models())
def test_each_model_is_small_and_has_a_card(name):
    assert sum(path.stat().st_size for path in (BUNDLED / name).iterdir()) < 20e6
    assert f"--preset {name}" in (BUNDLED / name / "README.md").read_text("utf-8")


def test_piped_text_is_drawn_and_nothing_else_is_said(parser):
    command = [sys.executable, "-m", "rsttree", "parse", "-"]
    result = subprocess.run(command, input=ENGLISH + "\n", capture_output=True, encoding="utf-8", check=True)
    assert [line.split("  ")[-1] for line in result.stdout.splitlines()[1:]] == ["Although it rained,", "we left."]
    assert result.stderr == ""


@pytest.mark.parametrize("name", ["en-small", "en-base"])
def test_english(name):
    concession, soup = rsttree.load(name).pipe([ENGLISH, "Good soup."])
    assert (concession.root.nuclearity, concession.root.relation) == ("SN", "adversative-concession")
    assert soup.edus == ["Good soup."]


def test_each_text_goes_to_the_model_for_its_language(parser):
    trees = list(parser.pipe([CHINESE, ENGLISH, CHINESE]))
    assert [tree.edus[0] for tree in trees] == ["虽然下雨了，", "Although it rained,", "虽然下雨了，"]
    with pytest.raises(rsttree.RstError, match="Hiragana"):
        parser("あめがふりましたが、わたしたちは出かけました。")
    with pytest.raises(rsttree.RstError, match="Han script"):
        rsttree.load("en-small")(CHINESE)


def test_english_goes_on_when_the_chinese_model_cannot_be_had(monkeypatch):
    monkeypatch.setattr(pipeline, "CHINESE_MODEL", "absent")
    parser = rsttree.load()
    with pytest.raises(rsttree.RstError, match="absent: no such model"):
        parser(CHINESE)
    assert len(parser(ENGLISH).edus) == 2


@pytest.mark.parametrize(
    "typed",
    [
        ARTICLE.replace("\n", "\r\n").replace(", ", ",\xa0"),
        ARTICLE.replace("\n\n", "\n"),
        "\n\n".join(textwrap.fill(paragraph, 50) for paragraph in ARTICLE.split("\n\n")),
        "- " + ARTICLE.replace("Sundays", "**Sundays**").replace("\n\n", "\n- "),
        ARTICLE.replace(",", " ,").replace(".", " ."),
    ],
    ids=["windows", "one a line", "wrapped", "markdown", "tokenised"],
)
def test_a_text_gives_one_tree_however_it_is_typed(parser, typed):
    assert structure(parser(typed))[1] == structure(parser(ARTICLE))[1]
