"""From the parent pointers of rs3 to a tree.

`parent` names either the group that a node is part of, or the nucleus of which it is a satellite. So each node has a
core, made of its parts, which its satellites then wrap.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rsttree.core.tree import SPAN, TreeBuilder
from rsttree.errors import RstError, log

SEGMENT, MULTINUC, RST = "segment", "multinuc", "rst"


class Entry(NamedTuple):
    """A `<segment>`, whose `kind` is `segment`, or a `<group>`, whose `kind` is its type."""

    id: str
    kind: str
    parent: str
    relation: str
    text: str


class Structure:
    """Adds the entries' nodes to a builder whose leaves are the entries that have text."""

    def __init__(self, entries: dict[str, Entry], types: dict[str, set[str]], builder: TreeBuilder, source: str):
        self.entries, self.types, self.builder, self.source = entries, types, builder, source
        self.cores = {id: index for index, id in enumerate(id for id, entry in entries.items() if entry.text)}
        self.wholes: dict[str, int] = {}  # the core with its satellites; a pruned entry has neither
        children: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries.values():
            if entry.parent and entry.parent not in entries:
                raise RstError(f"node {entry.id} has parent {entry.parent}, which does not exist; reattach it")
            children[entry.parent].append(entry)
        order = list(children[""])
        for entry in order:
            order += children[entry.id]
        if len(order) < len(entries):
            raise RstError(f"node {self._in_cycle(order)} is its own ancestor; break the cycle")
        for entry in reversed(order):
            if children[entry.id] or not entry.text:
                self._add(entry, [child for child in children[entry.id] if child.id in self.wholes])
            else:
                self.wholes[entry.id] = self.cores[entry.id]

    def carrier(self, id: str) -> int | None:
        """The node that bears the entry's relation."""
        return (self.cores if id in self.entries and self.entries[id].relation == SPAN else self.wholes).get(id)

    def _in_cycle(self, reached: list[Entry]) -> str:
        seen = {entry.id for entry in reached}
        id = next(id for id in self.entries if id not in seen)
        while id not in seen:
            seen.add(id)
            id = self.entries[id].parent
        return id

    def _add(self, entry: Entry, children: list[Entry]) -> None:
        for child in children:
            if not child.relation:
                raise RstError(f"node {child.id} has a parent but no relname; give it a relation")
        if not entry.text and not children:
            self._warn(entry, "is empty and was left out")
            return
        parts = [] if entry.text else self._parts(entry, children)
        if parts:
            self.cores[entry.id] = self._join(entry, [(self.wholes[part.id], "N", part.relation) for part in parts])
        if len(parts) == len(children):
            self.wholes[entry.id] = self.cores[entry.id]
            return
        ids = {part.id for part in parts}
        around = [(self.cores[entry.id], "N", SPAN)]
        for satellite in (child for child in children if child.id not in ids):
            if satellite.relation == SPAN:
                raise RstError(f"node {satellite.id} is a span of segment {entry.id}; attach it to a span group")
            if self._types(satellite) == {MULTINUC}:
                self._warn(satellite, f"has the multinuclear relation {satellite.relation} but is read as a satellite")
            around.append((self.wholes[satellite.id], "S", satellite.relation))
        self.wholes[entry.id] = self._join(entry, around)

    def _parts(self, group: Entry, children: list[Entry]) -> list[Entry]:
        """The children that make up a node without text of its own. The others are its satellites."""
        spans = [child for child in children if child.relation == SPAN]
        if len(spans) > 1:
            ids = ", ".join(span.id for span in spans)
            raise RstError(f"node {group.id} has several span children ({ids}) and no relation between them; add one")
        if spans:
            if group.kind != SPAN:
                self._warn(group, f"is a {group.kind} with a span child and is read as a span")
            return spans
        members = self._members(group, children) if group.kind != SEGMENT else []
        if members and group.kind == SPAN:
            self._warn(group, "is a span with no nucleus and is read as a multinuc")
        if not members and len(children) > 1:
            raise RstError(f"node {group.id} has satellites but no nucleus; give it one")
        if not members:
            self._warn(group, f"is empty, so node {children[0].id} takes its place")
        return members or children

    def _members(self, group: Entry, children: list[Entry]) -> list[Entry]:
        members = [child for child in children if self._types(child) == {MULTINUC}]
        if not members and group.kind not in (SPAN, MULTINUC):  # a schema, whose roles need not be declared
            members = [child for child in children if not self._types(child)]
        if not members:
            counts = Counter(child.relation for child in children)
            either = [child for child in children if MULTINUC in self._types(child)]
            repeated = [child for child in children if counts[child.relation] > 1]
            candidates = either or [child for child in repeated if not self._types(child)] or repeated
            name = max((child.relation for child in candidates), key=counts.__getitem__, default=None)
            members = [child for child in children if child.relation == name]
            if members and self._types(members[0]) == {RST}:
                self._warn(group, f"has members with the satellite relation {name}, which is read as multinuclear")
        return members

    def _types(self, entry: Entry) -> set[str]:
        return self.types.get(entry.relation) or self.types.get(entry.relation.casefold(), set())

    def _join(self, entry: Entry, children: Sequence[tuple[int, str, str]]) -> int:
        """One node over children given as (node, nuclearity, relation) in any order. An only child is that node."""
        if len(children) == 1:
            return children[0][0]
        nodes = self.builder.nodes
        numbers, nuclearity, relations, end = [], "", [], 0
        for start, (number, role, relation) in sorted([(nodes[child[0]].start, child) for child in children]):
            if start < end:
                raise RstError(f"the branches of node {entry.id} cross at EDU {start + 1}; attach only adjacent spans")
            numbers.append(number)
            relations.append(relation)
            nuclearity, end = nuclearity + role, nodes[number].end
        return self.builder.branch(numbers, nuclearity, relations)

    def _warn(self, entry: Entry, problem: str) -> None:
        log.warning("%s: node %s %s", self.source, entry.id, problem)
