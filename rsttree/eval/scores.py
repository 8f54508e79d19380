"""Precision, recall and F1 from counts that add up over documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple

Averaging = Literal["micro", "macro"]
ASPECTS = ("span", "nuclearity", "relation", "full")


class Counts(NamedTuple):
    correct: int = 0
    gold: int = 0
    predicted: int = 0


@dataclass(frozen=True)
class Score:
    """Percentages, with the counts summed over all documents."""

    precision: float
    recall: float
    f1: float
    correct: int
    gold: int
    predicted: int


@dataclass(frozen=True)
class LabelledScores:
    """The span alone, with its nuclearity, with its relation, and with both."""

    span: Score
    nuclearity: Score
    relation: Score
    full: Score


def score(documents: Sequence[Counts], averaging: Averaging = "micro") -> Score:
    """Micro pools the counts. Macro averages precision and recall over the documents that have gold items."""
    total = Counts(*map(sum, zip(*documents, strict=True)))
    parts = [counts for counts in documents if counts.gold] if averaging == "macro" and total.gold else [total]
    precision, recall = (fmean(values) for values in zip(*map(precision_and_recall, parts), strict=True))
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return Score(precision, recall, f1, *total)


def precision_and_recall(counts: Counts) -> tuple[float, float]:
    """Finding nothing where there is nothing to find, as in a one-EDU document, is a perfect result."""
    if not counts.gold and not counts.predicted:
        return 100.0, 100.0
    return 100 * counts.correct / max(counts.predicted, 1), 100 * counts.correct / max(counts.gold, 1)
