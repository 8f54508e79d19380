from zlib import crc32

import numpy as np

from rsttree.core.document import Document
from rsttree.parsers.transition import features, segmenter
from rsttree.parsers.transition.linear import keys_of, named
from rsttree.parsers.transition.system import Action, State
from rsttree.parsers.transition.units import Arc, Units
from rsttree.parsers.transition.words import DOCUMENT, PARAGRAPH, SENTENCE, Words

DOCUMENT_WITH_EDUS = Document.from_edus(["We left", "because it rained .", "It poured .", "Later"], paragraphs=[3])
ROWS = """We PRON nsubj 1, left VERB root 1, because SCONJ mark 4, it PRON nsubj 4, rained VERB advcl 1,
    . PUNCT punct 1, It PRON nsubj 7, poured VERB root 7, . PUNCT punct 7, Later ADV root 9"""


def words():
    forms, tags, functions, heads = map(list, zip(*map(str.split, ROWS.split(",")), strict=True))
    firsts = np.array([0, 3, 8, 16, 19, 26, 28, 31, 38, 41])
    lasts, breaks = firsts + [len(form) - 1 for form in forms], np.zeros(10, np.int8)
    breaks[[0, 6, 9]] = DOCUMENT, SENTENCE, PARAGRAPH
    lemmas, states = [form.lower() for form in forms], np.eye(10, dtype=np.float16)
    return Words(firsts, lasts, breaks, forms, lemmas, tags, tags, functions, np.array(heads, int), states)


def state_after(actions):
    state = State(4)
    for action in actions.split():
        state.apply(Action(action))
    return state


def test_units_know_levels_heads_and_arcs():
    units = Units(DOCUMENT_WITH_EDUS, words(), False)
    assert [units.level(0, end) for end in (2, 3, 4)] == [SENTENCE, PARAGRAPH, DOCUMENT]
    assert units.sizes(0, 4) == [4, 3, 2]
    assert units.head_words == [[1], [4, 5], [7], [9]]
    assert [list(units.arcs_over(edu)) for edu in (1, 2)] == [[Arc(word=4, edu=1, head_edu=0)], []]


def test_a_node_has_the_arc_between_its_children_and_their_wording():
    state = state_after("SH SH R-NS SH R-NS SH R-NN")
    lowest = list(features.places(state))[-1]
    example = features.Features(Units(DOCUMENT_WITH_EDUS, words(), True)).of_node(state, lowest)
    for role, name in ("children", "arc False advcl"), ("right", "first lemma because"), ("left", "head left"):
        assert named(keys_of([name]), role)[0] in example.keys
    assert np.flatnonzero(example.vector).tolist() == [0, 1, 2, 3, 4, 5]


def test_the_features_of_saved_models_have_not_changed():
    """If this fails, models that users have trained would parse worse. See `features.VERSION`."""
    describe, final = features.Features(Units(DOCUMENT_WITH_EDUS, words(), False)), "SH SH R-NS SH R-NS SH R-NN"
    examples = [describe.of_state(state_after(actions)) for actions in ("SH SH", "SH SH SH", "SH SH R-NS SH")]
    examples += [describe.of_node(state_after(final), place) for place in features.places(state_after(final))]
    examples += [example for example, _ in segmenter.examples(DOCUMENT_WITH_EDUS, words())]
    keys = np.concatenate([np.sort(example.keys) for example in examples])
    assert (features.VERSION, crc32(str(keys.tolist()).encode())) == (1, 2300968607)
