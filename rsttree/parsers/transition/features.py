"""Wang et al.'s (2017) feature groups for actions and for relations, and Li & Xiao's refined dependency feature.

Saved weights are tied to these names. A change to any of them needs a new `VERSION`, with the old one kept readable.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rsttree.parsers.transition.linear import NO_VECTOR, Example, Floats, Keys, joined, keys_of, named
from rsttree.parsers.transition.system import FLAT, Part, State
from rsttree.parsers.transition.units import Units
from rsttree.parsers.transition.words import DOCUMENT, INSIDE, PARAGRAPH, SENTENCE

VERSION = 1
_NEAREST_EDUS = 8  # on each side of a boundary, whose words are compared
_VECTOR_LENGTH = 0.5  # beside the sparse features' 1


class Place(NamedTuple):
    """A node in the finished, unlabelled tree. Its roles are N, S or, for the root, empty."""

    node: int
    children: Sequence[int]
    role: str
    parent_role: str
    parent_form: str
    depth: int
    tenths_of_height: int


def places(state: State) -> Iterator[Place]:
    """The inner nodes of a final state, parents first."""
    nodes, heights = state.nodes(), dict.fromkeys(range(state.edus), 0)
    for index, children in nodes.items():
        heights[index] = 1 + max(heights[child] for child in children)
    root = state.stack[0]
    above = {root: ("", "", "", 0)}
    for index, children in reversed(nodes.items()):
        role, _, _, depth = above[index]
        part = state.parts[index]
        for position, child in enumerate(children):
            above[child] = part.nuclearity[min(position, 1)], role, part.form, depth + 1
        yield Place(index, children, *above[index], 10 * heights[index] // heights[root])


class Features:
    """The examples of one document. A subtree or a pair of them is described once, whatever roles it takes."""

    def __init__(self, units: Units) -> None:
        self.units = units
        self._parts: dict[Part, Keys] = {}
        self._pairs: dict[tuple[Part, Part], Keys] = {}

    def of_state(self, state: State) -> Example:
        """For a state with two subtrees on the stack, since before that there is no choice."""
        units, (s1, s0), q0 = self.units, (state.parts[index] for index in state.stack[-2:]), state.queued()
        names = [*_status(state), *_position(units, s1, s0), *_open_arcs(units, s1, s0)]
        groups = {"s1": self._part(s1), "s0": self._part(s0), "s1 s0": self._pair(s1, s0)}
        if q0:
            groups |= {"q0": self._part(q0), "s0 q0": self._pair(s0, q0)}
        if s2 := state.top(2):
            names += [f"s2 {s2.form} {units.breaks[s2.start]} {units.breaks[s1.start]}"]
            names += [f"s2 {name}" for name in _likeness(units, s2, s1)]
        keys = _gathered(names, groups)
        before, after = (min(units.breaks[edu], PARAGRAPH) for edu in (s0.start, s0.end))
        in_context = [named(keys, f"between sentences {before > INSIDE}"), named(keys, f"breaks {before} {after}")]
        return Example(np.concatenate(in_context), self._vector([s1, s0, q0]))

    def of_node(self, state: State, place: Place) -> Example:
        """A flat node is described by its first and last children."""
        units = self.units
        node, left, right = (state.parts[index] for index in (place.node, place.children[0], place.children[-1]))
        names = [f"flat {node.form == FLAT}", *_surroundings(place), *_open_arcs(units, left, right), *units.style]
        names += _distances(units, node, units.level(node.start, node.end))
        groups = {"left": self._part(left), "right": self._part(right), "children": self._pair(left, right)}
        groups |= {"left words": units.bags[left.head], "right words": units.bags[right.head]}
        return Example(_gathered(names, groups), self._vector([left, right]))

    def _part(self, part: Part) -> Keys:
        """The Structural, N-gram and Nucleus groups."""
        if part not in self._parts:
            units = self.units
            groups = [units.openings[part.start], units.closings[part.end - 1], units.nuclei[part.head]]
            self._parts[part] = np.concatenate([keys_of(_structure(units, part)), *groups])
        return self._parts[part]

    def _pair(self, left: Part, right: Part) -> Keys:
        if (left, right) not in self._pairs:
            pair = self.units, left, right
            names = _comparison(*pair) + _word_pairs(*pair) + _dependency(*pair) + _likeness(*pair)
            self._pairs[left, right] = keys_of(names)
        return self._pairs[left, right]

    def _vector(self, parts: Sequence[Part | None]) -> Floats:
        if not self.units.with_vectors:
            return NO_VECTOR
        total = sum((self.units.vector(part) for part in parts if part), np.float32(0))
        return np.asarray(total * (_VECTOR_LENGTH / (float(np.dot(total, total)) ** 0.5 + 1e-6)))


def _gathered(names: Sequence[str], groups: dict[str, Keys]) -> Keys:
    roles = keys_of(groups).repeat([len(keys) for keys in groups.values()])
    return np.concatenate([keys_of(names), joined(np.concatenate(list(groups.values())), roles)])


@lru_cache(maxsize=1024)
def _bucket(count: int) -> int:
    return min(count.bit_length(), 7)


def _status(state: State) -> list[str]:
    stack, queue = min(len(state.stack), 4), min(state.edus - state.front, 2)
    return [f"stack {stack}", f"queue {queue}", f"previous {state.previous}"]


def _position(units: Units, s1: Part, s0: Part) -> list[str]:
    """Which units begin at the edges of the subtrees, and which hold them."""
    end = min(s0.end + 1, units.count)
    breaks = f"{units.breaks[s1.start]} {units.breaks[s0.start]} {units.breaks[s0.end]}"
    levels = f"{units.level(s1.start, s1.end)} {units.level(s0.start, s0.end)} {units.level(s1.start, s0.end)}"
    return [
        f"breaks {breaks}",
        f"levels {levels}",
        f"levels with queue {units.level(s0.start, end)} {units.level(s1.start, end)}",
        f"layout {breaks} {levels}",
        f"layout ahead {breaks} {levels} {units.breaks[end]}",
        f"layout and forms {breaks} {levels} {s1.form} {s0.form}",
    ]


def _structure(units: Units, part: Part) -> list[str]:
    edges = f"{units.breaks[part.start]} {units.breaks[part.end]}"
    length = _bucket(units.last[part.end - 1] - units.first[part.start] + 1)
    return [
        f"form {part.form}",
        f"edges {edges}",
        f"words {length}",
        f"enclosed {units.enclosures[part.start]} {units.enclosures[part.end]}",
        f"ending {edges} {length} {units.words.tags[units.last[part.end - 1]]}",
        *(f"size {unit} {_bucket(size)}" for unit, size in enumerate(units.sizes(part.start, part.end))),
        *(name for unit in (SENTENCE, PARAGRAPH, DOCUMENT) for name in _distances(units, part, unit)),
    ]


def _distances(units: Units, part: Part, unit: int) -> list[str]:
    before, after = units.distances(part, unit)
    return [f"before {unit} {_bucket(before)}", f"after {unit} {_bucket(after)}"]


def _comparison(units: Units, left: Part, right: Part) -> list[str]:
    names = [f"forms {left.form} {right.form}"]
    for unit, (first, second) in enumerate(zip(units.sizes(*left[:2]), units.sizes(*right[:2]), strict=True)):
        names += (
            f"larger {unit} {(first > second) - (first < second)}",
            f"sizes {unit} {_bucket(first)} {_bucket(second)}",
        )
    return names


def _word_pairs(units: Units, left: Part, right: Part) -> list[str]:
    lemmas, tags, functions = units.words.lemmas, units.words.tags, units.words.functions
    first, last, opening = units.first[left.start], units.last[left.end - 1], units.first[right.start]
    heads = units.head_words[left.head][0], units.head_words[right.head][0]
    tenses = f"{units.tenses[left.head]} {units.tenses[right.head]}"
    return [
        f"first lemmas {lemmas[first]} {lemmas[opening]}",
        f"first tags {tags[first]} {tags[opening]}",
        f"last tags {tags[last]} {tags[units.last[right.end - 1]]}",
        f"touching {lemmas[last]} {tags[opening]}",
        f"link {lemmas[last] if units.words.classes[last] == 'PUNCT' else ''} {lemmas[opening]}",
        f"head tags {tags[heads[0]]} {tags[heads[1]]}",
        f"head functions {functions[heads[0]]} {functions[heads[1]]}",
        f"subjects {units.subjects[left.head]} {units.subjects[right.head]}",
        f"tenses {tenses}",
        f"link and tenses {lemmas[opening]} {tenses}",
    ]


def _dependency(units: Units, left: Part, right: Part) -> list[str]:
    """The first two arcs that connect the subtrees."""
    words, names, heads = units.words, [], (left.head, right.head)
    arcs = [arc for arc in units.arcs_over(right.start) if left.start <= min(arc[1:]) and max(arc[1:]) < right.end]
    for word, edu, head_edu in arcs[:2]:
        arc, governor = f"arc {edu < head_edu} {words.functions[word]}", units.heads[word]
        names += [
            f"arc {edu < head_edu}",
            arc,
            f"{arc} between heads {head_edu in heads} {edu in heads}",
            f"{arc} opened by {words.lemmas[units.first[edu]]}",
            f"{arc} under {words.lemmas[governor]}",
            f"{arc} tags {words.tags[word]} {words.tags[governor]}",
        ]
    return names or ["no arc"]


def _open_arcs(units: Units, left: Part, right: Part) -> list[str]:
    """The dependencies that lead into and out of the pair, which tell whether either side is still incomplete."""

    def side(edu: int) -> int:
        return (edu >= left.start) + (edu >= right.start) + (edu >= right.end)

    arcs = {arc for edu in (left.start, right.start, right.end) for arc in units.arcs_over(edu)}
    kinds = sorted({(f"{side(arc.edu)}>{side(arc.head_edu)}", units.words.functions[arc.word]) for arc in arcs})
    directions = list(dict.fromkeys(direction for direction, _ in kinds))
    shape = " ".join(directions)
    names = [f"open arc {direction} {function}" for direction, function in kinds]
    return [f"open arcs {shape}", *(f"open {d}" for d in directions), *names, *(f"{n} in {shape}" for n in names)]


def _likeness(units: Units, left: Part, right: Part) -> list[str]:
    """Shared words, and the parallel form that marks the members of a list."""
    before = set().union(*units.vocabulary[max(left.start, left.end - _NEAREST_EDUS) : left.end])
    after = set().union(*units.vocabulary[right.start : min(right.end, right.start + _NEAREST_EDUS)])
    share = len(before & after) / (min(len(before), len(after)) or 1)
    first, second = units.first[left.start], units.first[right.start]
    lemmas, tags, subject = units.words.lemmas, units.words.tags, units.subjects[right.head]
    ratio = _bucket(left.end - left.start) - _bucket(right.end - right.start)
    return [
        f"shared {int(10 * share**0.5)}",
        f"shared by heads {min(len(units.vocabulary[left.head] & units.vocabulary[right.head]), 3)}",
        f"same subject {units.subjects[left.head] == subject} {subject != ''}",
        f"same opening {lemmas[first] == lemmas[second]} {tags[first : first + 2] == tags[second : second + 2]}",
        f"same tense {units.tenses[left.head] == units.tenses[right.head]} {ratio}",
    ]


def _surroundings(place: Place) -> list[str]:
    return [
        f"role {place.role} {place.parent_form}",
        f"parent role {place.parent_role}",
        f"depth {_bucket(place.depth)}",
        f"height {place.tenths_of_height}",
        f"children {min(len(place.children), 5)}",
    ]
