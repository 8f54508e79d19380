import numpy as np
import pytest

import rsttree
from rsttree import RstError
from rsttree.parsers.registry import make_config
from rsttree.parsers.transition import TransitionParser
from rsttree.parsers.transition.confidence import chances
from rsttree.parsers.transition.config import PRESETS, TransitionConfig
from rsttree.parsers.transition.linear import Example, keys_of
from rsttree.parsers.transition.parser import as_met_later
from rsttree.parsers.transition.svm import Lesson, fit_svm
from rsttree.parsers.transition.training import fit_calibration
from tests.models import STORIES, story
from tests.trees import make_tree, structure

NEW_STORY = story("the rain fell", "the river rose", "we packed a bag", "we drove away")


@pytest.mark.parametrize("settings", [*PRESETS.values(), {"authors_rule": True}], ids=[*PRESETS, "authors"])
def test_each_variant_learns_the_stories(analyser, settings):
    parser = TransitionParser.trained(TransitionConfig(**settings), STORIES * 3, analyser)
    (tree,) = parser.parse([rsttree.Document(NEW_STORY.text)])
    assert rsttree.evaluate(NEW_STORY, tree, check_labels=False).parseval.full.f1 == 100
    assert (structure(tree)[1] == structure(NEW_STORY)[1]) == (parser.config.variant in ("multi", "binary"))


def test_a_corpus_of_nothing_but_sentences_and_one_relation(analyser):
    parser = TransitionParser.trained(TransitionConfig(), [make_tree(("SN", "why", "Rain.", "Flood."))], analyser)
    (tree,) = parser.parse([rsttree.Document("We left because it rained, and ran.\n\nIt was cold. We slept.")])
    assert {(node.nuclearity, node.relation) for node in tree.branches} == {("SN", "why")}


def test_a_corpus_in_another_language_trains_with_a_warning(tmp_path, caplog):
    for number in range(3):
        rsttree.write(make_tree(("SN", "因果", "因为下雨了，", "我们回家。")), tmp_path / f"{number}.rs3")
    model = rsttree.train("transition", tmp_path, tmp_path / "model")
    assert "set syntax=stanza:LANGUAGE" in caplog.text
    assert model("因为下雨了，我们回家。").edus == ["因为下雨了，", "我们回家。"]


@pytest.mark.parametrize(
    "settings",
    [{"variant": "ternary"}, {"action_cost": 0}, {"syntax": ""}, {"variant": "binary", "authors_rule": True}],
)
def test_bad_settings(settings):
    with pytest.raises(RstError, match=f"bad setting: .*{list(settings)[-1]}"):
        make_config(TransitionParser, None, settings)


def test_an_svm_ignores_features_that_it_has_not_seen():
    lessons = [Lesson(Example(keys_of([name, "both"])), answer) for name, answer in [("wet", "rain"), ("dry", "sun")]]
    svm = fit_svm(lessons * 3, 1.0, TransitionConfig())
    scores = svm.by_class(Example(keys_of(["wet", "new"])))
    assert scores["rain"] > 0 > scores["sun"]
    assert svm.scores(Example(keys_of(["new", "newer"]))).tolist() == svm.bias.tolist()


def test_calibration_finds_the_true_chances():
    random = np.random.default_rng(0)
    margins = random.normal(size=(4000, 1)).astype(np.float32)
    truth = 1 / (1 + np.exp(1 - 2 * margins[:, 0]))
    calibration = fit_calibration(margins, random.random(4000) < truth)
    assert np.allclose(chances(margins, calibration), truth, atol=0.04)


def test_the_bundled_model_on_gum(corpora):
    gold, model = rsttree.load_corpus(corpora / "gum").test, rsttree.load("en-transition")
    assert rsttree.evaluate(gold, model.pipe(as_met_later(tree.document) for tree in gold)).parseval.full.f1 >= 40
    assert rsttree.evaluate(gold, model.pipe(tree.text for tree in gold)).parseval.full.f1 >= 32
