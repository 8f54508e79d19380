"""How far a score may be from its true value, and whether two systems really differ. Documents are the sample."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsttree.errors import RstError
from rsttree.eval.report import MEASURES, Report

SAMPLES = 2000
SIGNIFICANCE_LEVEL = 0.05

_Array = NDArray[np.float64]


class Interval(NamedTuple):
    """A 95% confidence interval."""

    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:.1f}–{self.high:.1f}"


@dataclass(frozen=True)
class Difference:
    """The first system's F1 minus the second's."""

    difference: float
    p_value: float

    @property
    def significant(self) -> bool:
        return self.p_value < SIGNIFICANCE_LEVEL

    def __str__(self) -> str:
        return f"{self.difference:+.1f}{'*' * self.significant}"

    def as_dict(self) -> dict[str, float]:
        return {"difference": self.difference, "p_value": self.p_value, "significant": self.significant}


def confidence_intervals(report: Report, samples: int = SAMPLES, seed: int = 0) -> dict[str, Interval]:
    """Percentile bootstrap intervals for each of `MEASURES`. One document is no sample, and gives none."""
    size = len(report.documents)
    if size < 2:
        return {}
    draws = np.random.default_rng(seed).multinomial(size, np.full(size, 1 / size), samples)
    intervals = {}
    for measure in MEASURES:
        scores = _f1(draws @ _terms(report, measure))
        intervals[measure] = Interval(*np.percentile(scores, [2.5, 97.5]).tolist())
    return intervals


def paired_test(first: Report, second: Report, samples: int = SAMPLES, seed: int = 0) -> dict[str, Difference]:
    """A two-sided permutation test for each of `MEASURES`, swapping the systems' results on random documents.

    Unlike a paired bootstrap it stays valid on a handful of documents, where it finds nothing significant.
    """
    _check_comparable(first, second)
    swaps = np.random.default_rng(seed).integers(0, 2, (samples, len(first.documents)))
    differences = {}
    for measure in MEASURES:
        ours, theirs = _terms(first, measure), _terms(second, measure)
        moved = swaps @ (theirs - ours)
        by_chance = _f1(ours.sum(0) + moved) - _f1(theirs.sum(0) - moved)
        observed = first.f1(measure) - second.f1(measure)
        as_large = int(np.count_nonzero(np.abs(by_chance) >= abs(observed) - 1e-9))
        differences[measure] = Difference(observed, (as_large + 1) / (samples + 1))
    return differences


def _check_comparable(first: Report, second: Report) -> None:
    if [document.name for document in first.documents] != [document.name for document in second.documents]:
        raise RstError("the two systems were scored on different documents; score both against the same gold trees")
    if first.settings != second.settings:
        raise RstError(f"{first.signature} cannot be compared with {second.signature}; score both in the same way")


def _terms(report: Report, measure: str) -> _Array:
    """For each document, four numbers whose sums give precision (first over second) and recall (third over fourth)."""
    correct, gold, predicted = np.array(report.counts(MEASURES[measure]), dtype=np.float64).T
    if report.averaging == "micro" or not gold.any():
        return np.stack([correct, predicted, correct, gold], axis=1)
    counted = np.minimum(gold, 1)
    return np.stack([correct / np.maximum(predicted, 1), counted, correct / np.maximum(gold, 1), counted], axis=1)


def _f1(sums: _Array) -> _Array:
    precision, recall = (sums[:, 0::2] / np.maximum(sums[:, 1::2], 1)).T
    f1: _Array = 200 * precision * recall / np.maximum(precision + recall, 1e-12)
    f1[~sums.any(axis=1)] = 100  # nothing to find, and nothing found
    return f1
