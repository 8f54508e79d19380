"""The bundled models, which are also saved folders of format version 1. Any encoder comes from the hub."""

import os
import subprocess
import sys
import textwrap

import pytest

import rsttree
from rsttree import pipeline
from rsttree.cli import main
from rsttree.parsers.folder import BUNDLED, bundled_models
from tests.models import EXAMPLES
from tests.trees import structure

ENGLISH, CHINESE = "Although it rained, we left.", "虽然下雨了，但是我们还是出发了。"
ARTICLE = (EXAMPLES / "library.txt").read_text()


@pytest.fixture(scope="module")
def parser():
    return rsttree.load()


@pytest.fixture(scope="module")
def transition():
    return rsttree.load("en-transition")


@pytest.mark.parametrize("name", bundled_models())
def test_each_model_is_small_and_has_a_card(name):
    assert sum(path.stat().st_size for path in (BUNDLED / name).iterdir()) < 20e6
    assert f"--preset {name}" in (BUNDLED / name / "README.md").read_text("utf-8")


def test_piped_text_is_drawn_and_nothing_else_is_said(parser):
    command = [sys.executable, "-m", "rsttree", "parse", "-"]
    result = subprocess.run(command, input=ENGLISH + "\n", capture_output=True, encoding="utf-8", check=True)
    assert [line.split("  ")[-1] for line in result.stdout.splitlines()[1:]] == ["Although it rained,", "we left."]
    assert result.stderr == ""


@pytest.mark.parametrize("name", ["en-small", "en-base", "en-transition"])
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


def test_the_command_needs_no_english_model_for_chinese(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(pipeline, "DEFAULT_MODEL", "absent")
    (tmp_path / "rain.txt").write_text(CHINESE, "utf-8")
    with pytest.raises(SystemExit) as stop:
        main(["segment", str(tmp_path / "rain.txt")])
    assert (stop.value.code, capsys.readouterr().out.split()) == (0, ["虽然下雨了，", "但是我们还是出发了。"])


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
def test_a_text_gives_one_tree_however_it_is_typed(parser, transition, typed):
    for model in parser, transition:
        assert structure(model(typed))[1] == structure(model(ARTICLE))[1]


def test_en_transition_needs_no_network_no_cache_and_no_scikit_learn(tmp_path):
    script = (
        "import socket, sys; socket.socket.connect = socket.getaddrinfo = None;"
        "import rsttree; print(rsttree.load('en-transition')(sys.argv[1]).edus, 'sklearn' in sys.modules)"
    )
    caches = dict.fromkeys(["HOME", "HF_HOME", "XDG_CACHE_HOME", "STANZA_RESOURCES_DIR"], str(tmp_path))
    command = [sys.executable, "-c", script, ENGLISH]
    result = subprocess.run(command, env=os.environ | caches, capture_output=True, encoding="utf-8", check=True)
    assert (result.stdout, result.stderr) == ("['Although it rained,', 'we left.'] False\n", "")
    assert not list(tmp_path.iterdir())


def test_en_transition_builds_flat_lists(transition):
    tree = transition("We bought eggs, baked a cake, washed the dishes, and went to bed.")
    assert tree.root.nuclearity == "NNNN"
