"""From gold trees and predicted syntax to classifiers."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression

from rsttree.core.labels import split_label
from rsttree.core.tree import Tree
from rsttree.parsers.transition import segmenter
from rsttree.parsers.transition.classifiers import ACTIONS, NUCLEARITY, REDUCE, RELATIONS, SEGMENTER
from rsttree.parsers.transition.config import TransitionConfig
from rsttree.parsers.transition.features import Features, places
from rsttree.parsers.transition.linear import Example, Floats, Linear, keys_of
from rsttree.parsers.transition.oracle import oracle
from rsttree.parsers.transition.svm import Lesson, fit_svm
from rsttree.parsers.transition.system import Action, State
from rsttree.parsers.transition.units import Units
from rsttree.parsers.transition.words import DOCUMENT, PARAGRAPH, SENTENCE, Words

# How much each level's relation classifier learns from the nodes of each level.
_BORROWING = {
    SENTENCE: {SENTENCE: 1, PARAGRAPH: 0.15},
    PARAGRAPH: {SENTENCE: 0.3, PARAGRAPH: 1, DOCUMENT: 0.5},
    DOCUMENT: {PARAGRAPH: 0.5, DOCUMENT: 1},
}
_LEAST_WEIGHT = 0.1


class Lessons:
    """Examples with their answers, for each classifier."""

    def __init__(self, config: TransitionConfig) -> None:
        self.config = config
        self.boundaries: list[Lesson] = []
        self.actions: list[Lesson] = []
        self.relations: dict[int, list[Lesson]] = {level: [] for level in RELATIONS}

    def add(self, tree: Tree, words: Words) -> None:
        self.boundaries += [Lesson(*pair) for pair in segmenter.examples(tree.document, words)]
        units = Units(tree.document, words, self.config.refined_dependency)
        features, state, labels = Features(units), State(units.count, self.config.authors_rule), {}
        for step in oracle(tree, self.config.variant, self.config.authors_rule):
            if step.annotated and len(state.stack) > 1:
                self.actions.append(Lesson(features.of_state(state), step.action.value))
            state.apply(step.action)
            if step.annotated:
                labels[state.stack[-1]] = step.label
        for place in places(state):
            if place.node in labels:
                part = state.parts[place.node]
                lesson = Lesson(features.of_node(state, place), labels[place.node])
                self.relations[units.level(part.start, part.end)].append(lesson)

    def trainers(self) -> dict[str, Callable[[], Linear]]:
        """For each classifier, the function that trains it."""
        config, actions = self.config, self.actions
        boundaries = self.boundaries or [Lesson(Example(keys_of(["no word"])), segmenter.CONTINUES)]
        courses = {SEGMENTER: (boundaries, config.segmentation_cost)}
        if config.variant == "separate":
            courses[NUCLEARITY] = [lesson for lesson in actions if lesson.answer != Action.SHIFT], config.action_cost
            actions = [Lesson(example, answer if answer == Action.SHIFT else REDUCE) for example, answer, _ in actions]
        courses[ACTIONS] = actions, config.action_cost
        courses |= {name: (self._relations_for(level), config.relation_cost) for level, name in RELATIONS.items()}
        return {name: partial(fit_svm, lessons, cost, config) for name, (lessons, cost) in courses.items()}

    def _relations_for(self, level: int) -> list[Lesson]:
        """A small corpus borrows from every level, so that any node can be given a label that fits its nuclearity."""
        weights = _BORROWING[level]
        if self._nuclearities(weights) != self._nuclearities(RELATIONS):
            weights = dict.fromkeys(RELATIONS, _LEAST_WEIGHT) | weights
        return [lesson._replace(weight=weight) for unit, weight in weights.items() for lesson in self.relations[unit]]

    def _nuclearities(self, levels: Iterable[int]) -> set[str]:
        return {split_label(lesson.answer)[0] for level in levels for lesson in self.relations[level]}


def fit_calibration(evidence: Floats, right: Iterable[bool]) -> Floats:
    """Platt scaling. One made-up node of each kind keeps it sane when dev is tiny."""
    rows = np.vstack([evidence, np.zeros((2, evidence.shape[1]))])
    model = LogisticRegression(max_iter=1000).fit(rows, [*right, True, False])
    return np.append(model.coef_[0], model.intercept_).astype(np.float32)
