"""Training a linear SVM with scikit-learn."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from rsttree.parsers.transition.config import TransitionConfig
from rsttree.parsers.transition.linear import Example, Floats, Keys, Linear

_TOLERANCE = 0.1  # liblinear's own default for the dual problem


class Lesson(NamedTuple):
    example: Example
    answer: str
    weight: float = 1.0


def fit_svm(lessons: Sequence[Lesson], cost: float, config: TransitionConfig) -> Linear:
    """One class against the rest, with squared hinge loss."""
    examples, answers, importance = zip(*lessons, strict=True)
    keys, matrix = _matrix(examples, config.min_count)
    classes = np.unique(answers)
    if len(classes) == 1:
        return _compact(classes, keys, np.zeros((matrix.shape[1], 1), np.float32), np.zeros(1, np.float32))
    svm = LinearSVC(C=cost, dual=True, tol=_TOLERANCE, random_state=config.seed % 2**32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        svm.fit(matrix, answers, importance)
    weights, bias = svm.coef_.T, svm.intercept_
    if len(classes) == 2:
        weights, bias = np.hstack([-weights, weights]), np.hstack([-bias, bias])
    return _compact(classes, keys, weights.astype(np.float32), bias.astype(np.float32))


def _matrix(examples: Sequence[Example], min_count: int) -> tuple[Keys, sparse.csr_matrix]:
    """The keys that are common enough, and a column for each of them and then for the vector."""
    sizes = np.array([len(example.keys) for example in examples])
    keys, columns, counts = np.unique(
        np.concatenate([example.keys for example in examples]), return_inverse=True, return_counts=True
    )
    matrix = sparse.csr_matrix((np.repeat(sizes**-0.5, sizes), columns, np.concatenate([[0], sizes.cumsum()])))
    common = counts >= min(min_count, counts.max())
    vectors = sparse.csr_matrix(np.stack([example.vector for example in examples]))
    matrix = sparse.hstack([matrix[:, common], vectors], format="csr")
    matrix.sum_duplicates()
    return keys[common], matrix


def _compact(classes: np.ndarray, keys: Keys, weights: Floats, bias: Floats) -> Linear:
    """Sparse weights in 8 bits, without the features whose weights all round to nothing."""
    scale = np.abs(weights[: len(keys)]).max(0).clip(min=1e-6) / 127
    rounded = np.round(weights[: len(keys)] / scale).astype(np.int8)
    useful = rounded.any(1)
    useful[0] = True
    return Linear(classes, keys[useful], rounded[useful], scale, weights[len(keys) :], bias)
