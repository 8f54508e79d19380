from dataclasses import replace

import numpy as np
import pytest

from rsttree.core.document import Document
from rsttree.parsers.transition import TransitionParser
from rsttree.parsers.transition.classifiers import ACTIONS
from rsttree.parsers.transition.config import TransitionConfig
from rsttree.parsers.transition.decoding import choose_action
from rsttree.parsers.transition.features import places
from rsttree.parsers.transition.oracle import oracle
from rsttree.parsers.transition.system import Action, State
from tests.models import STORIES


def test_kindred_actions_do_not_split_the_vote():
    scores = {Action.REDUCE_NS: -0.1, Action.REDUCE_NN: -0.25, Action.FLAT_REDUCE: -0.2}
    assert choose_action(scores | {Action.SHIFT: 0.0}).action is Action.FLAT_REDUCE
    assert choose_action(scores | {Action.SHIFT: 0.5}).action is Action.SHIFT


def test_where_each_node_lies():
    state = State(5)
    for step in oracle(STORIES[0]):
        state.apply(step.action)
    found = [(state.parts[place.node].form, len(place.children), *place[2:]) for place in places(state)]
    assert found == [("NS", 2, "", "", "", 0, 10), ("N̂", 3, "S", "", "NS", 1, 5), ("SN", 2, "N", "", "NS", 1, 5)]


@pytest.mark.parametrize(("revise", "nuclearity"), [(True, "SN"), (False, "NS")])
def test_the_second_stage_may_overrule_the_firsts_nuclearity(analyser, revise, nuclearity):
    parser = TransitionParser.trained(TransitionConfig(revise_nuclearity=revise), STORIES, analyser)
    svms = parser.classifiers.svms
    always_ns = replace(svms[ACTIONS], bias=np.float32(99) * (svms[ACTIONS].classes == "R-NS"))
    parser.classifiers = replace(parser.classifiers, svms={**svms, ACTIONS: always_ns})
    (tree,) = parser.parse([Document.from_edus(STORIES[0].edus[:2])])
    assert tree.root.nuclearity == nuclearity
