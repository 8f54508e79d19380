"""A node's confidence: the chance that its span, nuclearity and relation are all right, by logistic regression."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rsttree.core.document import Document
from rsttree.core.tree import Tree
from rsttree.parsers.claims import Claim, true_claims
from rsttree.parsers.topdown_gan.decoding import Decoded

Reals = NDArray[np.float64]

UNCALIBRATED = (1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
"""Weights that give the probability of the split times that of the label."""
_PRIOR_STRENGTH = 1.0
_STEPS = 200
_SUREST = -1e-6


def evidence(decoded: Decoded, cut_scores: Reals | None) -> Reals:
    """[nodes, features]. `cut_scores` has the log-probability that each EDU begins there, unless EDUs were given."""
    start, split, end, _ = decoded.splits
    joint = np.minimum(decoded.split_scores + decoded.label_scores, _SUREST)
    as_split, as_cut = np.zeros((2, len(split) + 2))  # for each boundary, the document's ends included
    as_split[split] = decoded.split_scores
    if cut_scores is not None:
        as_cut[1:-1] = cut_scores[1:]
    columns = (
        joint - np.log1p(-np.exp(joint)),
        decoded.label_scores,
        as_split[start] + as_split[end],
        as_cut[start] + as_cut[end],
        np.log(end - start),
        np.arange(len(split)) == 0,
        np.full(len(split), cut_scores is not None),
        np.ones(len(split)),
    )
    return np.stack(columns, axis=1)


def chances(features: Reals, weights: Reals) -> Reals:
    return 0.5 + np.tanh(features @ weights / 2) / 2


def are_right(gold: Tree, document: Document, decoded: Decoded, labels: Sequence[str]) -> list[bool]:
    truths, nodes = true_claims(gold), zip(*decoded.splits, strict=True)
    return [Claim.over(document, start, end, labels[label]) in truths for start, _, end, label in nodes]


def fit_weights(features: Reals, right: Sequence[bool]) -> Reals:
    """A prior at the uncalibrated weights keeps a handful of dev trees from taking them far."""
    prior = np.array(UNCALIBRATED)
    # The curvature is never more than this, so these steps cannot overshoot.
    curvature = features.T @ features / 4 + _PRIOR_STRENGTH * np.eye(len(prior))
    weights = prior.copy()
    for _ in range(_STEPS):
        slope = features.T @ (chances(features, weights) - np.array(right)) + _PRIOR_STRENGTH * (weights - prior)
        weights -= np.linalg.solve(curvature, slope)
    return weights
