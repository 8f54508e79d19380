import pytest
from hypothesis import given

from rsttree.core.binarize import binarize
from rsttree.core.forest import join_forest
from rsttree.errors import RstError
from rsttree.eval import evaluate
from tests.trees import make_tree, trees

GOLD = make_tree(("NS", "elab", ("SN", "attr", "a", "b"), ("NN", "joint", "c", ("NS", "elab", "d", "e"))))
PREDICTED = make_tree(("NS", "elab", ("NS", "attr", "a", "b"), ("NS", "elab", ("NN", "joint", "c", "d"), "e")))


def correct(scores):
    return scores.span.gold, *(score.correct for score in vars(scores).values())


def test_the_worked_example_gives_its_counts():
    report = evaluate(GOLD, PREDICTED)
    assert correct(report.parseval) == (4, 3, 1, 2, 1)
    assert correct(report.strict) == (4, 2, 1, 2, 1)
    assert correct(report.rst_parseval) == (8, 7, 5, 4, 4)
    assert report.parseval.full.f1 == 25
    assert report.uas == report.las == 20


@given(trees(forests=True))
def test_a_tree_matches_itself_however_it_is_stored(tree):
    for stored in tree, binarize(tree, "left"), binarize(join_forest(tree)):
        report = evaluate(tree, stored)
        assert report.parseval.full.f1 == report.rst_parseval.full.f1 == report.nary.full.f1 == 100


def test_tokenised_gold_is_scored_against_untokenised_predictions_with_other_edus():
    gold = make_tree(("SN", "cause", "It rained ,", ("NS", "purpose", "so we did n't go", "to swim .")))
    predicted = make_tree(("SN", "cause", "It rained,", "so we didn't go to swim."))
    report = evaluate(gold, predicted)
    assert (report.parseval.full.precision, report.parseval.full.recall) == (100, 50)
    assert (report.segmentation.precision, report.segmentation.recall) == (100, 50)
    assert "edus:predicted" in report.signature


def test_one_leaf_trees_are_accepted():
    leaf = make_tree("Good soup.")
    assert evaluate(leaf, leaf).parseval.full.f1 == 100
    assert evaluate(leaf, make_tree(("NS", "x", "Good", "soup."))).segmentation.f1 == 0


def test_different_text_is_an_error_that_names_the_document():
    with pytest.raises(RstError, match=r"soup: .*'Goodsoup.' against 'Goodsoap.'"):
        evaluate(make_tree("Good soup.", name="soup"), make_tree("Good soap."))
