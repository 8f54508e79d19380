"""Where the syntax comes from, and what a model folder does about it."""

import hashlib
import json
import shutil

import pytest
import stanza
import torch

import rsttree
from rsttree import RstError
from rsttree.parsers.folder import write_manifest
from rsttree.parsers.transition import sources
from tests.models import STORIES


def retrain_slightly(path):
    checkpoint = torch.load(path, weights_only=True)
    checkpoint["model"]["drop_replacement"] += 1
    torch.save(checkpoint, path)


def swap_file(model, name, source):
    """Put another file in a model folder, with a manifest that agrees."""
    files = model.manifest.files | {name: hashlib.sha256(source.read_bytes()).hexdigest()}
    manifest = model.manifest.model_copy(update={"files": files})
    shutil.copy(source, manifest.paths(model.folder)[name])
    write_manifest(model.folder, manifest)


@pytest.fixture
def stanza_cache(own_pipeline, tmp_path, monkeypatch):
    """Stanza's cache with a language in it, as after a download. Any further download fails."""
    cache, parts = tmp_path / "cache", {}
    for path in own_pipeline.iterdir():
        (cache / "en" / path.stem).mkdir(parents=True)
        shutil.copy(path, cache / "en" / path.stem / "small.pt")
        parts[path.stem] = {"small": {}}
    language = {"lang_name": "English", "packages": {"default": dict.fromkeys(parts, "small")}, **parts}
    (cache / "resources.json").write_text(json.dumps({"en": language}))

    def download(wanted, **_):
        if not all((cache / "en" / part).is_dir() for part, _ in wanted):
            raise ConnectionError("no network")

    monkeypatch.setattr(stanza.resources.common, "DEFAULT_MODEL_DIR", str(cache))
    monkeypatch.setattr(stanza.pipeline.core, "download_models", download)
    return cache


def test_a_model_holds_its_own_copy_of_the_pipeline(train, own_pipeline):
    model = train(syntax=str(own_pipeline))
    shutil.rmtree(own_pipeline)
    assert model.manifest.encoder is None
    assert {"stanza-tokenize.pt", "stanza-depparse.pt"} < model.manifest.files.keys()
    assert rsttree.load(model.folder)(STORIES[0].text) == model(STORIES[0].text)


def test_another_pipeline_in_the_folder_is_refused(train, own_pipeline):
    model = train()
    retrain_slightly(own_pipeline / "pos.pt")
    swap_file(model, "stanza-pos.pt", own_pipeline / "pos.pt")
    with pytest.raises(RstError, match="came from another Stanza pipeline"):
        rsttree.load(model.folder)


def test_an_official_pipeline_is_recorded_and_a_later_one_refused(train, stanza_cache):
    model = train(syntax="stanza:en")
    assert (model.manifest.encoder, len(model.manifest.encoder_revision)) == ("stanza:en", 64)
    assert list(model.manifest.files) == ["svms.npz"]
    retrain_slightly(stanza_cache / "en" / "depparse" / "small.pt")
    with pytest.raises(RstError, match=r"another Stanza pipeline \(stanza:en"):
        rsttree.load(model.folder)


def test_an_official_pipeline_that_cannot_be_had(train, stanza_cache):
    shutil.rmtree(stanza_cache / "en" / "pos")
    for name in "stanza:en", "stanza:klingon":
        with pytest.raises(RstError, match=f"{name} cannot be had.*check the language"):
            train(syntax=name)


class Intruder:
    def __init__(self, mark):
        self.mark = mark

    def __reduce__(self):
        return self.mark.touch, ()


@pytest.mark.parametrize("part", ["tokenize", "pos", "lemma", "depparse"])
def test_no_object_is_unpickled(train, own_pipeline, tmp_path, part):
    torch.save({"config": Intruder(tmp_path / "ran")}, own_pipeline / f"{part}.pt")
    with pytest.raises(RstError, match=r"my-stanza: the Stanza pipeline does not load \(UnpicklingError"):
        train(syntax=str(own_pipeline))
    assert not (tmp_path / "ran").exists()


def test_names_that_hold_no_pipeline(own_pipeline):
    (own_pipeline / "lemma.pt").unlink()
    problems = {str(own_pipeline): "lacks lemma.pt", "absent": "no such folder", "en-small": "no whole Stanza pipeline"}
    for name, problem in problems.items():
        with pytest.raises(RstError, match=problem):
            sources.find_files(name)


def test_settings_that_the_weights_were_not_trained_with_are_refused(train):
    model = train()
    config = model.manifest.config | {"refined_dependency": False}
    write_manifest(model.folder, model.manifest.model_copy(update={"config": config}))
    with pytest.raises(RstError, match="do not fit the manifest"):
        rsttree.load(model.folder)
