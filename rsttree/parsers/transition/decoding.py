"""The two stages: a bare tree by greedy actions, and then a label for each node."""

from collections.abc import Iterable, Mapping
from math import exp, log
from typing import NamedTuple

from rsttree.core.labels import split_label
from rsttree.parsers.transition.classifiers import ACTIONS, NUCLEARITY, REDUCE, RELATIONS
from rsttree.parsers.transition.config import TransitionConfig
from rsttree.parsers.transition.features import Features, Place, places
from rsttree.parsers.transition.linear import Example, Linear
from rsttree.parsers.transition.system import FLAT, Action, State

SUREST = 3.0  # the margin of a choice that has no rival
_SHARPNESS = 3.0  # the factor that makes an SVM's scores roughly log probabilities


class Choice(NamedTuple):
    name: str
    score: float
    margin: float


class Derivation(NamedTuple):
    """A final state, with the action chosen at each step and the N-R label chosen for each node."""

    state: State
    actions: list[Choice]
    labels: dict[int, Choice]


def derive(svms: Mapping[str, Linear], features: Features, config: TransitionConfig) -> Derivation:
    state, actions = State(features.units.count, config.authors_rule), []
    while not state.is_final:
        scores = _action_scores(svms, features.of_state(state)) if len(state.stack) > 1 else {Action.SHIFT.value: 0.0}
        actions.append(choose_action({Action(name): s for name, s in scores.items() if state.allows(Action(name))}))
        state.apply(Action(actions[-1].name))
    labels = {place.node: _choose_label(svms, features, state, place, config) for place in places(state)}
    return Derivation(state, actions, labels)


def choose_action(scores: Mapping[Action, float]) -> Choice:
    """First whether to reduce, then the nuclearity, then the action, so that kindred actions do not split the vote."""
    reductions = {action: score for action, score in scores.items() if action is not Action.SHIFT}
    kinds = {Action.SHIFT.value: scores[Action.SHIFT]} if Action.SHIFT in scores else {}
    kind = _best(kinds | ({REDUCE: _pooled(reductions.values())} if reductions else {}))
    if kind.name != REDUCE:
        return kind
    groups: dict[str, dict[str, float]] = {}
    for action, score in reductions.items():
        groups.setdefault(action.form.replace(FLAT, "NN"), {})[action] = score
    nuclearity = _best({name: _pooled(group.values()) for name, group in groups.items()})
    return Choice(_best(groups[nuclearity.name]).name, nuclearity.margin, kind.margin)


def _action_scores(svms: Mapping[str, Linear], example: Example) -> dict[str, float]:
    scores = svms[ACTIONS].by_class(example)
    if NUCLEARITY in svms:
        reductions = svms[NUCLEARITY].by_class(example)
        offset = scores.pop(REDUCE) - _pooled(reductions.values())
        scores |= {name: score + offset for name, score in reductions.items()}
    return scores


def _choose_label(
    svms: Mapping[str, Linear], features: Features, state: State, place: Place, config: TransitionConfig
) -> Choice:
    part = state.parts[place.node]
    scores = svms[RELATIONS[features.units.level(part.start, part.end)]].by_class(features.of_node(state, place))
    if part.form == FLAT or not config.revise_nuclearity:
        scores = {label: score for label, score in scores.items() if split_label(label)[0] == part.nuclearity}
    return _best(scores)


def _best(scores: Mapping[str, float]) -> Choice:
    name, *rivals = sorted(scores, key=scores.__getitem__, reverse=True)
    return Choice(name, scores[name], min(scores[name] - scores[rivals[0]], SUREST) if rivals else SUREST)


def _pooled(scores: Iterable[float]) -> float:
    """The score of a choice among several."""
    best, *others = sorted(scores, reverse=True)
    return best + log(1 + sum(exp(_SHARPNESS * (score - best)) for score in others)) / _SHARPNESS
