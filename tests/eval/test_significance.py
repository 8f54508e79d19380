import pytest

from rsttree.errors import RstError
from rsttree.eval import evaluate
from rsttree.eval.significance import confidence_intervals, paired_test
from tests.trees import make_tree

RIGHT, WRONG = make_tree(("NS", "x", "a", "b")), make_tree(("SN", "x", "a", "b"))


def report(right, wrong, **settings):
    return evaluate([RIGHT] * (right + wrong), [RIGHT] * right + [WRONG] * wrong, **settings)


@pytest.mark.parametrize("averaging", ["micro", "macro"])
def test_the_interval_is_the_binomial_one(averaging):
    intervals = confidence_intervals(report(50, 50, averaging=averaging))
    assert intervals["parseval.full"] == pytest.approx((40, 60), abs=1.1)
    assert intervals["parseval.span"] == (100, 100)
    assert intervals == confidence_intervals(report(50, 50, averaging=averaging))


def test_one_document_has_no_interval():
    assert confidence_intervals(report(1, 0)) == {}


def test_documents_with_nothing_to_score_have_the_interval_of_their_score():
    leaves = [make_tree("a")] * 3
    assert confidence_intervals(evaluate(leaves, leaves))["parseval.full"] == (100, 100)


@pytest.mark.parametrize("averaging", ["micro", "macro"])
@pytest.mark.parametrize("wins, significant", [(0, False), (1, False), (4, False), (8, True)])
def test_the_paired_test_is_the_sign_test_where_documents_are_alike(wins, significant, averaging):
    first, second = report(10, 0, averaging=averaging), report(10 - wins, wins, averaging=averaging)
    result = paired_test(first, second)["parseval.full"]
    assert result.difference == pytest.approx(10 * wins)
    assert result.p_value == pytest.approx(min(2 / 2**wins, 1), abs=0.02)
    assert result.significant == significant
    assert paired_test(second, first)["parseval.full"].p_value == result.p_value


def test_reports_made_differently_are_not_compared():
    with pytest.raises(RstError, match="different documents"):
        paired_test(report(2, 0), report(3, 0))
    with pytest.raises(RstError, match="cannot be compared"):
        paired_test(report(2, 0), report(2, 0, branching="left"))
