import json
import shutil
from pathlib import Path

import pytest

import rsttree
from rsttree import RstError
from rsttree.parsers import folder as folders
from tests.trees import structure

FIRST_RELEASE = Path(__file__).parent / "data" / "release-0.1"  # never edit: it stands for the folders that users keep


@pytest.fixture
def model(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")


def weights(model):
    return next(model.glob("*.safetensors"))


def halve(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def edit(model, **changes):
    manifest = json.loads((model / "manifest.json").read_text())
    (model / "manifest.json").write_text(json.dumps(manifest | changes))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda model: halve(weights(model)), "half-written"),
        (lambda model: weights(model).unlink(), "missing"),
        (lambda model: halve(model / "manifest.json"), "damaged manifest"),
        (lambda model: (model / "manifest.json").unlink(), "not a whole model"),
        (lambda model: edit(model, format_version=2, parser=None), "upgrade rsttree"),
        (lambda model: edit(model, files={"../outside": ""}), "damaged manifest"),
        (lambda model: edit(model, parser="chart"), "no parser is named 'chart'"),
        (lambda model: edit(model, labels=["NS:one"]), "do not fit"),
        (lambda model: edit(model, encoder_revision="other"), "no longer at"),
    ],
)
def test_a_damaged_model_gets_one_line_that_names_it(model, damage, message):
    damage(model)
    with pytest.raises(RstError, match=message) as error:
        rsttree.load(model)
    assert str(model) in str(error.value)
    assert "\n" not in str(error.value)


def test_a_manifest_saved_again_on_windows_still_opens(model):
    path = model / "manifest.json"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert rsttree.load(model).manifest.parser == "topdown-gan"


def test_a_save_that_is_cut_short_leaves_the_earlier_model(model, monkeypatch):
    loaded = rsttree.load(model)
    before = loaded("Because the pipe burst, we left.")
    loaded.parser.model.segmenter.tags.bias.data += 1
    monkeypatch.setattr(folders, "write_manifest", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        folders.save_model(model, loaded.parser, loaded.manifest)
    assert rsttree.load(model)(before.text) == before


def test_a_folder_from_the_first_release_gives_the_tree_that_it_gave_then(tmp_path):
    folder = shutil.copytree(FIRST_RELEASE / "model", tmp_path / "old")
    manifest = folder / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"ENCODER"', json.dumps(str(FIRST_RELEASE / "encoder"))))
    then = rsttree.read(FIRST_RELEASE / "tree.json")
    now = rsttree.load(folder)(then.text)
    assert structure(now) == structure(then)
    confidences = [[node.confidence for node in tree.branches] for tree in (now, then)]
    assert confidences[0] == pytest.approx(confidences[1], abs=0.003)
