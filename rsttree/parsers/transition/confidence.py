"""The chance that a node is fully right: a logistic function of the margins of the choices that made it."""

from math import exp, log, log1p

import numpy as np

from rsttree.core.document import Document
from rsttree.core.tree import Tree
from rsttree.parsers.claims import Claim, true_claims
from rsttree.parsers.transition.classifiers import RELATIONS
from rsttree.parsers.transition.decoding import SUREST, Derivation
from rsttree.parsers.transition.linear import Floats
from rsttree.parsers.transition.system import Action
from rsttree.parsers.transition.units import Units

SIZE = 17  # of a node's evidence


def evidence(units: Units, derivation: Derivation, word_scores: Floats | None) -> Floats:
    """A row for each of the derivation's labels. `word_scores` are the segmenter's, unless the EDUs were given."""
    state, actions, labels = derivation
    # The step that made each part: the shifts for the EDUs, and then the reductions.
    steps = sorted(range(len(actions)), key=lambda step: actions[step].action is not Action.SHIFT)
    margins = [*(decision.margin for decision in actions), SUREST]
    doubts = np.cumsum([0, *(_doubt(margin) for margin in margins)])
    edge_doubts = np.zeros(units.count + 1)
    if word_scores is not None:
        edge_doubts[1:-1] = [_doubt(2 * score) for score in word_scores[units.first[1:]].tolist()]
    rows = []
    for index, label in labels.items():
        part, level = state.parts[index], units.level(*state.parts[index][:2])
        first, last = steps[part.start], steps[index]
        rows.append(
            [
                *(level == unit for unit in RELATIONS),
                *(margins[step] for step in (first, last, last + 1)),
                actions[last].nuclearity_margin,
                log1p(doubts[last] - doubts[first]),
                label.score,
                label.margin,
                log(part.end - part.start),
                min(units.breaks[part.start], units.breaks[part.end]) >= level,
                part.end - part.start == units.count,
                label.name.startswith(part.nuclearity),
                label.name.startswith("NN"),
                word_scores is not None,
                edge_doubts[part.start] + edge_doubts[part.end],
            ]
        )
    return np.array(rows, np.float32).reshape(-1, SIZE)


def chances(rows: Floats, calibration: Floats) -> list[float]:
    """`calibration` has a weight for each column, and then a bias."""
    logits = (rows @ calibration[:-1] + calibration[-1]).clip(-7, 7)
    return [round(1 / (1 + exp(-logit)), 3) for logit in logits.tolist()]


def rightness(document: Document, derivation: Derivation, gold: Tree) -> list[bool]:
    """Whether the binarised gold tree has a node with the same text, nuclearity and relation as each node made."""
    truths, parts = true_claims(gold), derivation.state.parts
    return [
        Claim.over(document, parts[index].start, parts[index].end, label.name) in truths
        for index, label in derivation.labels.items()
    ]


def _doubt(margin: float) -> float:
    return log1p(exp(-3 * max(margin, 0)))
