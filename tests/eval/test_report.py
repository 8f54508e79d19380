import time
from dataclasses import replace

import pytest
from hypothesis import given

from rsttree.core.binarize import binarize
from rsttree.core.document import Document
from rsttree.core.forest import join_forest
from rsttree.core.tree import TreeBuilder
from rsttree.corpora import load_corpus
from rsttree.errors import RstError
from rsttree.eval import evaluate
from tests.trees import chain, make_tree, trees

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


def test_small_typos_between_two_layers_of_a_treebank_are_reported_and_change_nothing(caplog):
    def tree(word):
        return make_tree(("NS", "x", "words " * 500, f"in {word} v. State"), name="case")

    assert evaluate(tree("Levan"), tree("Lavan")).parseval.full.f1 == 100
    assert "case: gold and prediction differ in one letter" in caplog.text
    for other in "Smith", "Levant", "Lev4n":
        with pytest.raises(RstError, match="different text"):
            evaluate(tree("Levan"), tree(other))


def test_escapes_and_accents_are_not_differences():
    gold = make_tree(("NS", "x", "R&amp;D -LRB- cafe\u0301 -RRB-", "\ufeffgrew"))
    assert evaluate(gold, make_tree(("NS", "x", "R&D (café)", "grew"))).has_gold_edus


def test_macro_averages_over_trees_and_leaves_out_single_edus():
    pair, leaf = make_tree(("NS", "elab", "a", "b")), make_tree("a")
    sides = [GOLD, pair, leaf], [PREDICTED, pair, leaf]
    assert evaluate(*sides).parseval.full.f1 == pytest.approx(40)
    assert evaluate(*sides, averaging="macro").parseval.full.f1 == pytest.approx(62.5)


def test_branching_decides_how_a_list_is_scored_but_not_the_native_score():
    flat, nested = make_tree(("NNN", "list", "a", "b", "c")), make_tree(("NN", "list", ("NN", "list", "a", "b"), "c"))
    assert evaluate(flat, nested).parseval.span.f1 == 50
    report = evaluate(flat, nested, branching="left")
    assert report.parseval.full.f1 == 100
    assert (report.nary.full.precision, report.nary.full.recall) == (50, 100)


def test_the_dependency_scheme_is_used_and_named():
    gold = make_tree(("NS", "elab", "a", ("NN", "list", "b", "c")))
    predicted = make_tree(("NS", "elab", ("NS", "elab", "a", "b"), "c"))
    assert evaluate(gold, predicted).las == pytest.approx(200 / 3)
    report = evaluate(gold, predicted, scheme="hirao")
    assert (report.las, report.settings["deps"]) == (100, "hirao")


def test_breakdowns_of_the_worked_example():
    document = replace(GOLD.document, sentence_starts=(0, 4, 6), paragraph_starts=(0, 4))
    report = evaluate(replace(GOLD, document=document), PREDICTED)

    def counts(score):
        return score.correct, score.gold, score.predicted

    assert {name: counts(score) for name, score in report.by_relation.items()} == {
        "elab": (1, 2, 2),
        "attr": (1, 1, 1),
        "joint": (0, 1, 1),
    }
    assert [counts(score) for score in report.by_nuclearity.values()] == [(0, 1, 1), (1, 2, 3), (0, 1, 0)]
    assert [counts(scores.span) for scores in report.by_level.values()] == [(1, 2, 1), (1, 1, 2), (1, 1, 1)]
    assert {name: scores.span.gold for name, scores in report.by_length.items()} == {"1-2": 2, "3-4": 1, "5-8": 1}
    assert report.confusion == {"attr": {"attr": 1}, "elab": {"elab": 1}, "joint": {"elab": 1}}
    assert evaluate(GOLD, PREDICTED).by_level == {}


BODY = ("NS", "elab", "a", ("NS", "cause", "b", "c"))


@pytest.mark.parametrize("nuclearity", ["SN", "NS", "NN"])
def test_however_a_loose_title_is_attached_it_is_not_held_against_the_prediction(nuclearity):
    report = evaluate(make_tree("title", BODY), make_tree((nuclearity, "heading", "title", BODY)))
    assert set(report.summary().values()) == {100}
    assert (report.parseval.full.gold, report.rst_parseval.full.gold, report.score("uas").gold) == (2, 4, 3)


def test_a_prediction_that_breaks_a_tree_of_a_forest_loses_that_node():
    predicted = make_tree(("NS", "elab", ("SN", "heading", "title", "a"), BODY[3]))
    assert vars(evaluate(make_tree("title", BODY), predicted).parseval.span) == pytest.approx(
        {"precision": 50, "recall": 50, "f1": 50, "correct": 1, "gold": 2, "predicted": 2}
    )


@pytest.mark.parametrize("parts", [(("NS", "x", "a", "loose"), "b"), ("a", ("NS", "x", "loose", "b"))])
def test_a_unit_that_gold_jumps_over_may_go_to_either_side(parts):
    builder = TreeBuilder(Document.from_edus(["a", "loose", "b"]))
    builder.branch([0, 2], "NS", "elab")
    assert set(evaluate(builder.build(), make_tree(("NS", "elab", *parts))).summary().values()) == {100}


def test_a_predicted_forest_gets_no_credit_for_its_joins():
    score = evaluate(make_tree(("SN", "heading", "title", BODY)), join_forest(make_tree("title", BODY))).parseval.span
    assert (score.correct, score.gold, score.predicted) == (2, 3, 2)


def test_gold_without_relations_is_flagged(caplog):
    assert evaluate(make_tree("a", "b", "c"), make_tree(BODY)).segmentation.f1 == 100
    assert "only the segmentation score" in caplog.text


def test_named_documents_are_paired_by_name():
    one, two = make_tree(BODY, name="one"), make_tree("Good soup.", name="two")
    assert evaluate([one, two], [two, one]).parseval.full.f1 == 100
    with pytest.raises(RstError, match="no prediction for two"):
        evaluate([one, two], [one])
    with pytest.raises(RstError, match="no gold tree for two"):
        evaluate([one], [one, two])
    with pytest.raises(RstError, match="2 gold trees and 1 predicted"):
        evaluate([GOLD, GOLD], [GOLD])


def test_an_unknown_setting_is_refused():
    with pytest.raises(RstError, match="choose from coarse, fine"):
        evaluate(GOLD, GOLD, "course")


def test_a_chain_of_10000_edus_is_scored_in_linear_time():
    def seconds(tree):
        started = time.process_time()
        assert evaluate(tree, tree).parseval.full.correct == len(tree.edus) - 1
        return time.process_time() - started

    assert seconds(chain(10_000)) < 40 * seconds(chain(1_000))


def test_gcdt_agreement_is_as_published(corpora):
    corpus = load_corpus(corpora / "gcdt")
    scores = evaluate(corpus.test, corpus.partition("double")).parseval
    assert [round(score.f1, 1) for score in vars(scores).values()] == [84.3, 66.1, 57.8, 56.1]
