import json
import subprocess
import sys
from pathlib import Path

import pytest

import rsttree
from tests.models import STORIES


def options(settings):
    return [part for key, value in settings.items() for part in ("--set", f"{key}={value}")]


def test_five_files_with_new_labels_train_a_model_for_a_new_process(cli, tiny_corpus, tiny_settings):
    status, output, errors = cli("train", "topdown-gan", tiny_corpus, "-o", "mine", *options(tiny_settings))
    assert (status, output) == (0, "")
    assert "epoch 1 at" in errors
    assert "dev: span 100.0" in errors.splitlines()[-1]

    command = [sys.executable, "-m", "rsttree", "parse", "-", "-m", "mine", "--to", "rs3"]
    parsed = subprocess.run(command, input=STORIES[3].text, capture_output=True, text=True, check=True)
    assert rsttree.evaluate(STORIES[3], rsttree.loads(parsed.stdout, "rs3")).parseval.full.f1 == 100


def test_settings_come_from_the_preset_then_the_file_then_the_line(cli, tiny_corpus, example_plugin):
    Path("mine.toml").write_bytes("seed = 3\r\n".encode("utf-8-sig"))
    train = "train", "right-branching", tiny_corpus, "--preset", "sentences", "--config", "mine.toml"
    for folder, extra, seed in ("a", [], 3), ("b", ["--set", "seed=4"], 4):
        assert cli(*train, "-o", folder, *extra)[0] == 0
        assert json.loads(cli("models", folder, "--json")[1])["config"] == {"seed": seed, "cut_at_commas": False}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "epoch=3"], "no setting is named 'epoch'"),
        (["--set", "epochs=0"], "epochs"),
        (["--set", "seed=-1"], "seed"),
        (["--set", "epochs"], "KEY=VALUE"),
        (["--preset", "huge"], "no preset is named 'huge'"),
        (["--config", "missing.toml"], "missing.toml"),
        (["--set", "encoder=."], "cannot download or load the encoder"),
    ],
)
def test_a_bad_setting_gets_one_line_and_leaves_nothing_in_the_way(cli, tiny_corpus, arguments, message):
    status, _, errors = cli("train", "topdown-gan", tiny_corpus, "-o", "mine", *arguments)
    assert (status, errors.count("\n")) == (1, 1)
    assert message in errors
    assert not list(Path().glob("mine/*"))


def test_an_unknown_parser_is_named(cli, tiny_corpus):
    assert "no parser is named 'chart'" in cli("train", "chart", tiny_corpus, "-o", "mine")[2]
