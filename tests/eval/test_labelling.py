import pytest

from rsttree.core.relations import RelationClasses
from rsttree.errors import RstError
from rsttree.eval import evaluate
from tests.trees import make_tree

GUM = ["joint-list", "causal-cause", "context-background", "same-unit"]
GUM_CLASSES = ["joint", "causal", "context", "same-unit"]
RSTDT_CLASSES = ["Joint", "Cause", "Background", "Same-Unit"]


def pairs(relations):
    return [make_tree(("NS", relation, "a", "b")) for relation in relations]


def scored(gold, predicted, labels="coarse", **settings):
    report = evaluate(pairs(gold), pairs(predicted), labels, **{"check_labels": True} | settings)
    return report.classes, report.parseval.full.f1


@pytest.mark.parametrize(
    "gold, predicted, classes",
    [
        (["joint-list"], ["joint-other"], "gum"),
        (GUM, GUM_CLASSES, "gum"),
        (["consequence-n-e", "List"], ["Cause", "disjunction"], "rstdt"),
        (["因果关系"], ["目的关系"], "cdtb"),
        (["My-Own"], ["my-own"], "as-written"),
    ],
)
def test_coarse_labels_use_the_classes_that_fit(gold, predicted, classes):
    assert scored(gold, predicted) == (classes, 100)


def test_fine_labels_and_unknown_ones_are_not_merged():
    assert scored(["joint-list"], ["joint-other"], "fine") == ("as-written", 0)
    assert scored(["my-list"], ["my-other"]) == ("as-written", 0)


@pytest.mark.parametrize(
    "gold, predicted, labels, message",
    [
        (GUM, RSTDT_CLASSES, "coarse", "gold has gum relations but predictions have background, cause;"),
        (GUM, [*GUM[:3], "typo"], "coarse", "predictions have typo;"),
        (["w", "x", "y", "z"], GUM, "coarse", "predictions have gum relations but gold has w, x, y, z;"),
        (["a", "b", "c"], ["x", "y", "z"], "coarse", "only gold has a, b, c, and only predictions have x, y, z"),
        (GUM, GUM_CLASSES, "fine", "predictions have only classes"),
        (GUM_CLASSES, GUM, "fine", "gold has only classes"),
    ],
)
def test_two_label_sets_are_an_error_unless_the_check_is_off(gold, predicted, labels, message):
    with pytest.raises(RstError, match=message):
        scored(gold, predicted, labels)
    with pytest.raises(RstError, match=message):
        scored(gold * 10, predicted * 10, labels, check_labels=None)
    assert scored(gold, predicted, labels, check_labels=False)[1] < 100


@pytest.mark.parametrize("labels", ["coarse", "fine"])
@pytest.mark.parametrize(
    "gold, predicted",
    [(GUM * 10, ["same-unit"] * 40), (GUM * 10, ["mode-means"] * 40), (list("abc"), list("xyz"))],
    ids=["one label", "a label that dev lacks", "tiny dev"],
)
def test_a_young_model_does_not_trip_the_check(gold, predicted, labels, caplog):
    assert evaluate(pairs(gold), pairs(predicted), labels).parseval.span.f1 == 100
    assert not caplog.text


def test_a_label_that_gold_never_uses_is_named(caplog):
    assert scored(["a", "b"], ["a", "x"]) == ("as-written", 50)
    assert "never uses the predicted relations x" in caplog.text


def test_a_table_maps_both_sides_and_must_cover_them():
    table = RelationClasses.from_table("mine", {"why": "Cause", "because": "Cause"})
    assert scored(["why", "why"], ["Because", "cause"], classes=table) == ("mine", 100)
    with pytest.raises(RstError, match="lacks the predicted relations so"):
        scored(["why"], ["so"], classes=table)
    with pytest.raises(RstError, match="either the table or fine labels"):
        scored(["why"], ["why"], "fine", classes=table)
