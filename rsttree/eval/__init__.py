"""Scores for any parser's trees: counts, breakdowns, signatures and significance."""

from rsttree.eval.report import Report, evaluate
from rsttree.eval.scores import LabelledScores, Score

__all__ = ["LabelledScores", "Report", "Score", "evaluate"]
