import numpy as np

from rsttree.core.binarize import binarize
from rsttree.core.diagram import Splits, label_set
from rsttree.parsers.topdown_gan.confidence import UNCALIBRATED, are_right, chances, evidence, fit_weights
from rsttree.parsers.topdown_gan.decoding import Decoded
from tests.models import STORIES

GOLD = STORIES[0]
LABELS = label_set([binarize(GOLD)])
DECODED = Decoded(Splits.of(binarize(GOLD), LABELS), np.log([0.5, 1, 0.8, 1]), np.log([0.9, 0.4, 0.5, 1]))


def test_uncalibrated_confidence_is_the_chance_of_the_split_and_the_label():
    np.testing.assert_allclose(chances(evidence(DECODED, None), UNCALIBRATED), [0.45, 0.4, 0.4, 1], atol=1e-5)


def test_a_node_is_right_with_its_span_and_its_label():
    splits = Splits(*np.array(DECODED.splits))
    splits.label[1], splits.start[3] = splits.label[0], 2
    splits.end[3] = 4
    assert are_right(GOLD, GOLD.document, DECODED._replace(splits=splits), LABELS) == [True, False, True, False]


def test_fitting_finds_the_true_chances():
    random = np.random.default_rng(0)
    features, truth = random.normal(size=(20_000, len(UNCALIBRATED))), np.linspace(-1, 1, len(UNCALIBRATED))
    right = random.random(len(features)) < chances(features, truth)
    np.testing.assert_allclose(fit_weights(features, right), truth, atol=0.08)


def test_with_no_nodes_nothing_is_fitted():
    assert tuple(fit_weights(np.zeros((0, len(UNCALIBRATED))), [])) == UNCALIBRATED
