import json
from xml.etree import ElementTree

import pytest

import rsttree
from rsttree import RstError
from rsttree.parsers.folder import read_manifest
from rsttree.training import Progress
from tests.trees import make_tree


class Killed(Progress):
    """Stops a run after it has scored an epoch, before it has saved that epoch's checkpoint."""

    def report(self, epoch, losses, scores, best):
        if epoch == 3:
            raise KeyboardInterrupt


def read_log(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


@pytest.fixture
def train(tiny_corpus, tiny_settings):
    settings = tiny_settings | {"epochs": 4, "warmup_epochs": 1, "dropout": 0.1, "adversarial": True}

    def train(folder, changes=None, **options):
        return rsttree.train("topdown-gan", tiny_corpus, folder, settings=settings | (changes or {}), **options)

    return train


def test_a_resumed_run_equals_an_unbroken_one(train, tiny_corpus, tmp_path):
    unbroken, broken = train(tmp_path / "unbroken"), tmp_path / "broken"
    with pytest.raises(KeyboardInterrupt):
        train(broken, progress=Killed())
    assert rsttree.load(broken)("We left.").edus

    with pytest.raises(RstError, match="unfinished run; go on with it by --resume"):
        train(broken)
    with pytest.raises(RstError, match="had epochs=4"):
        train(broken, {"epochs": 5}, resume=True)
    epochs = []
    progress = Progress()
    progress.report = lambda epoch, *rest: epochs.append(epoch)
    resumed = rsttree.train("topdown-gan", tiny_corpus, broken, resume=True, progress=progress)

    assert epochs == [3, 4]
    assert resumed.manifest == unbroken.manifest
    assert read_log(broken) == read_log(unbroken.folder)
    assert {path.suffix for path in broken.iterdir()} == {".json", ".jsonl", ".svg", ".safetensors"}


def test_the_best_epoch_on_dev_is_kept(tiny_corpus, example_plugin, tmp_path, monkeypatch):
    from right_branching import RightBranching

    def fit(config, trees, run):
        for epoch, label in enumerate(["NS:wrong", "NN:and-then", "SN:wrong"], 1):
            run.checkpoint(RightBranching(config, label, epoch / 10), epoch, {})

    monkeypatch.setattr(RightBranching, "fit", fit)
    model = rsttree.train("right-branching", tiny_corpus, tmp_path)
    assert (model.manifest.epoch, model.manifest.labels, model.parser.share) == (2, ["NN:and-then"], 0.2)
    assert len(list(tmp_path.glob("share*"))) == 1


def test_losses_and_scores_are_logged_and_plotted(train, tmp_path):
    train(tmp_path)
    assert {"split", "label", "generator", "discriminator"} <= read_log(tmp_path)[-1]["losses"].keys()
    plot = ElementTree.parse(tmp_path / "log.svg").getroot()
    assert {"● label", "● generator", "● discriminator", "● full"} <= set(plot.itertext())
    assert {len(line.get("points").split()) for line in plot.findall(".//{*}polyline")} == {3, 4}


def test_a_finished_model_is_never_trained_over(train, baseline_model):
    with pytest.raises(RstError, match="already holds a finished model"):
        train(baseline_model, resume=True)
    assert read_manifest(baseline_model).parser == "right-branching"


def test_a_corpus_without_relations_is_refused(example_plugin, tmp_path):
    for name in "abc":
        rsttree.write(make_tree("One", "Two"), tmp_path / f"{name}.rs3")
    with pytest.raises(RstError, match="no relations"):
        rsttree.train("right-branching", tmp_path, tmp_path / "model")


def test_training_can_start_from_an_earlier_model(train, tiny_model, tmp_path):
    idle = {"epochs": 1, "learning_rate": 1e-9}
    assert train(tmp_path / "afresh", idle).manifest.dev_scores["raw_full"] < 100
    idle["start_from"] = str(tiny_model)
    assert train(tmp_path / "warm", idle).manifest.dev_scores["raw_full"] == 100
    with pytest.raises(RstError, match="another network"):
        train(tmp_path / "wider", idle | {"hidden_size": 64})


def test_an_earlier_model_can_learn_new_labels(tiny_model, tiny_settings, tmp_path):
    for name in "abc":
        rsttree.write(make_tree(("NS", "mine", "We ate soup,", "then we went out.")), tmp_path / f"{name}.rs3")
    settings = tiny_settings | {"epochs": 1, "start_from": str(tiny_model)}
    assert rsttree.train("topdown-gan", tmp_path, tmp_path / "model", settings=settings).manifest.labels == ["NS:mine"]


def test_a_run_that_cannot_start_leaves_no_folder(train, tmp_path):
    with pytest.raises(RstError, match="no such model"):
        train(tmp_path / "model", {"start_from": "absent"})
    assert not (tmp_path / "model").exists()
