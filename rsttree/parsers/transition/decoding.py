"""The two stages: a bare tree by greedy actions, and then a label for each node."""

from collections.abc import Iterable, Mapping
from math import exp, inf, log
from typing import NamedTuple

from rsttree.core.labels import split_label
from rsttree.parsers.transition.classifiers import ACTIONS, NUCLEARITY, REDUCE, RELATIONS
from rsttree.parsers.transition.config import TransitionConfig
from rsttree.parsers.transition.features import Features, Place, places
from rsttree.parsers.transition.linear import Example, Linear
from rsttree.parsers.transition.system import FLAT, Action, State

SUREST = 3.0  # the margin of a choice that has no rival
_SHARPNESS = 3.0  # the factor that makes an SVM's scores roughly log probabilities
_ACTION_NAMED = {action.value: action for action in Action}
_NUCLEARITY_OF = {action: action.form.replace(FLAT, "NN") for action in Action}


class Choice(NamedTuple):
    name: str
    score: float
    margin: float


class Decision(NamedTuple):
    """How far shifting or reducing was ahead of the other, and a reduction's nuclearity ahead of the next."""

    action: Action
    margin: float
    nuclearity_margin: float = SUREST


class Derivation(NamedTuple):
    """A final state, with the action chosen at each step and the N-R label chosen for each node."""

    state: State
    actions: list[Decision]
    labels: dict[int, Choice]


def derive(svms: Mapping[str, Linear], features: Features, config: TransitionConfig) -> Derivation:
    state, actions = State(features.units.count, config.authors_rule), []
    while not state.is_final:
        scores = _action_scores(svms, features.of_state(state)) if len(state.stack) > 1 else {Action.SHIFT: 0.0}
        actions.append(choose_action({action: score for action, score in scores.items() if state.allows(action)}))
        state.apply(actions[-1].action)
    labels = {place.node: _choose_label(svms, features, state, place, config) for place in places(state)}
    return Derivation(state, actions, labels)


def choose_action(scores: Mapping[Action, float]) -> Decision:
    """First whether to reduce, then the nuclearity, then the action, so that kindred actions do not split the vote."""
    groups: dict[str, list[tuple[float, Action]]] = {}
    for action, score in scores.items():
        if action is not Action.SHIFT:
            groups.setdefault(_NUCLEARITY_OF[action], []).append((score, action))
    pooled = {name: _pooled([score for score, _ in group]) for name, group in groups.items()}
    lead = _pooled(pooled.values()) - scores.get(Action.SHIFT, -inf) if pooled else -inf
    if lead <= 0:
        return Decision(Action.SHIFT, min(-lead, SUREST))
    nuclearity = _best(pooled)
    return Decision(max(groups[nuclearity.name])[1], min(lead, SUREST), nuclearity.margin)


def _action_scores(svms: Mapping[str, Linear], example: Example) -> dict[Action, float]:
    scores = svms[ACTIONS].by_class(example)
    if NUCLEARITY in svms:
        reductions = svms[NUCLEARITY].by_class(example)
        offset = scores.pop(REDUCE) - _pooled(reductions.values())
        scores |= {name: score + offset for name, score in reductions.items()}
    return {_ACTION_NAMED[name]: score for name, score in scores.items()}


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
