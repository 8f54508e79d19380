"""The immutable multi-branch tree, stored flat so that nothing ever recurses."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

from rsttree.core.document import Document, Span
from rsttree.errors import RstError

SPAN = "span"  # the relation of a sole nucleus to its parent


class Added(StrEnum):
    """Why rsttree added a node that the annotation does not have."""

    BINARIZATION = "binarization"
    JOIN = "join"


class Node(NamedTuple):
    """The EDUs from `start` up to but excluding `end`. A leaf has no children.

    `nuclearity` has one letter a child: all N, or one N among S. `relations` has one name a child: the multinuclear
    relation of a member, the relation of a satellite, or `span` for a sole nucleus.
    """

    start: int
    end: int
    children: tuple[int, ...] = ()
    nuclearity: str = ""
    relations: tuple[str, ...] = ()
    confidence: float | None = None
    added: Added | None = None

    @property
    def is_multinuclear(self) -> bool:
        return self.nuclearity.count("N") > 1

    @property
    def relation(self) -> str:
        """The relation of the first satellite, or else of the first member. Empty for a leaf."""
        return self.relations[max(self.nuclearity.find("S"), 0)] if self.children else ""


class SecondaryEdge(NamedTuple):
    """An eRST relation outside the tree, from a dependent node to a head node."""

    source: int
    target: int
    relation: str


class Signal(NamedTuple):
    """An eRST signal of the relation that node `source` carries, or with `on_edge` of that secondary edge."""

    source: int
    type: str
    subtype: str
    tokens: tuple[Span, ...] = ()
    status: str = ""
    on_edge: bool = False


@dataclass(frozen=True, repr=False)
class Tree:
    """An RST tree over a document, or a forest if it has several roots.

    `nodes[i]` is the leaf of EDU i, and inner nodes follow their children. A tree in a forest may jump over EDUs
    of other trees. Make one with `TreeBuilder`, which numbers the nodes so that equal trees compare equal.
    """

    document: Document
    nodes: tuple[Node, ...]
    secondary_edges: tuple[SecondaryEdge, ...] = ()
    signals: tuple[Signal, ...] = ()
    roots: tuple[int, ...] = field(init=False, compare=False)

    def __post_init__(self) -> None:
        count = len(self.document.edus)
        if not count or self.nodes[:count] != tuple(_leaves(count)):
            raise RstError("a tree needs at least one EDU, and one leaf for each")
        unattached = set(range(count))
        for index, node in enumerate(self.nodes[count:], count):
            if not unattached.issuperset(node.children):
                raise RstError(f"{_describe(node)} has a child that is missing or has another parent")
            _check_branch(node, self.nodes)
            unattached.difference_update(node.children)
            unattached.add(index)
        object.__setattr__(self, "roots", _in_text_order(unattached, self.nodes))
        self._check_references()

    def _check_references(self) -> None:
        for edge in self.secondary_edges:
            if not (0 <= edge.source < len(self.nodes) and 0 <= edge.target < len(self.nodes)):
                raise RstError(f"a secondary {edge.relation} edge names a node that does not exist")
        length = len(self.text)
        for signal in self.signals:
            if not 0 <= signal.source < len(self.secondary_edges if signal.on_edge else self.nodes):
                raise RstError(f"a {signal.type} signal names a node or edge that does not exist")
            for start, end in signal.tokens:
                if not 0 <= start < end <= length:
                    raise RstError(f"a {signal.type} signal points outside the text")

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def edus(self) -> list[str]:
        return self.document.edu_texts

    @property
    def branches(self) -> tuple[Node, ...]:
        """The inner nodes, children before parents."""
        return self.nodes[len(self.document.edus) :]

    @property
    def root(self) -> Node:
        if len(self.roots) > 1:
            raise RstError(f"this is a forest of {len(self.roots)} trees; use `roots`, or `join_forest` to make one")
        return self.nodes[self.roots[0]]

    def named(self, name: str) -> Self:
        tree = copy(self)
        object.__setattr__(tree, "document", self.document.named(name))
        return tree

    def text_of(self, node: Node) -> str:
        edus = self.document.edus
        return self.text[edus[node.start].start : edus[node.end - 1].end]

    def preorder(self) -> Iterator[int]:
        """Node indices, each parent before its children, left to right."""
        stack = list(reversed(self.roots))
        while stack:
            index = stack.pop()
            yield index
            stack.extend(reversed(self.nodes[index].children))

    def __repr__(self) -> str:
        return f"Tree(name={self.document.name!r}, edus={len(self.document.edus)}, roots={len(self.roots)})"

    def __str__(self) -> str:
        from rsttree.render.terminal import draw_terminal

        return draw_terminal(self)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from rsttree.render.notebook import notebook_bundle

        return notebook_bundle(self)


class TreeBuilder:
    """Builds a tree from the leaves up. EDU i is node i, and `branch` numbers each new node."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.nodes = _leaves(len(document.edus))

    def branch(
        self,
        children: Sequence[int],
        nuclearity: str,
        relations: str | Sequence[str],
        confidence: float | None = None,
        added: Added | None = None,
    ) -> int:
        """Add a node over `children`, given in text order. One relation stands for every satellite or member."""
        if isinstance(relations, str):
            relations = [SPAN if role == "N" and "S" in nuclearity else relations for role in nuclearity]
        start, end = self.nodes[children[0]].start, self.nodes[children[-1]].end
        self.nodes.append(Node(start, end, tuple(children), nuclearity, tuple(relations), confidence, added))
        return len(self.nodes) - 1

    def build(self, secondary_edges: Iterable[SecondaryEdge] = (), signals: Iterable[Signal] = ()) -> Tree:
        """The finished tree, with inner nodes renumbered in post-order. Edges and signals use the builder's numbers."""
        count = len(self.document.edus)
        spans = [(node.end, -node.start) for node in self.nodes]
        order = [*range(count), *sorted(range(count, len(spans)), key=spans.__getitem__)]
        number = {old: new for new, old in enumerate(order)}
        nodes = self.nodes[:count]
        for old in order[count:]:
            start, end, children, *labels = self.nodes[old]
            nodes.append(Node._make((start, end, tuple([number[child] for child in children]), *labels)))
        return Tree(self.document, tuple(nodes), *sorted_links(*renumber_links(secondary_edges, signals, number)))


def sorted_links(
    secondary_edges: Sequence[SecondaryEdge], signals: Sequence[Signal]
) -> tuple[tuple[SecondaryEdge, ...], tuple[Signal, ...]]:
    """Edges and signals in one fixed order, whatever order a file had them in."""
    order = sorted(range(len(secondary_edges)), key=secondary_edges.__getitem__)
    number = {old: new for new, old in enumerate(order)}
    signals = [s._replace(source=number.get(s.source, -1)) if s.on_edge else s for s in signals]
    return tuple(secondary_edges[old] for old in order), tuple(sorted(signals))


def renumber_links(
    secondary_edges: Iterable[SecondaryEdge], signals: Iterable[Signal], number: dict[int, int]
) -> tuple[tuple[SecondaryEdge, ...], tuple[Signal, ...]]:
    """Edges and signals after their nodes were renumbered. An unknown node becomes -1, which no tree accepts."""
    return (
        tuple(e._replace(source=number.get(e.source, -1), target=number.get(e.target, -1)) for e in secondary_edges),
        tuple([s if s.on_edge else Signal._make((number.get(s.source, -1), *s[1:])) for s in signals]),
    )


def _leaves(count: int) -> list[Node]:
    return list(map(_leaf, range(count)))


@lru_cache(maxsize=4096)
def _leaf(index: int) -> Node:
    return Node(index, index + 1)


def _in_text_order(indices: Iterable[int], nodes: Sequence[Node]) -> tuple[int, ...]:
    return tuple(sorted(indices, key=lambda index: nodes[index].start))


def _describe(node: Node) -> str:
    return f"the node over EDUs {node.start + 1}-{node.end}"


def _check_branch(node: Node, nodes: Sequence[Node]) -> None:
    if problem := _label_problem(len(node.children), node.nuclearity, node.relations):
        raise RstError(f"{_describe(node)} {problem}")
    for left, right in pairwise(node.children):
        if nodes[left].end > nodes[right].start:
            raise RstError(f"{_describe(node)} has children that cross or are out of order")
    if node.start != nodes[node.children[0]].start or node.end != nodes[node.children[-1]].end:
        raise RstError(f"{_describe(node)} does not cover the same EDUs as its children")
    if node.confidence is not None and not 0 <= node.confidence <= 1:
        raise RstError(f"{_describe(node)} has a confidence outside 0 to 1")


@lru_cache(maxsize=4096)
def _label_problem(size: int, nuclearity: str, relations: tuple[str, ...]) -> str | None:
    nuclei = nuclearity.count("N")
    if size < 2 or len(nuclearity) != size or len(relations) != size:
        return "needs two or more children, each with a nuclearity and a relation"
    if nuclei not in (1, size) or nuclei + nuclearity.count("S") != size:
        return f"has nuclearity {nuclearity}; use all N, or one N among S"
    for role, relation in zip(nuclearity, relations, strict=True):
        if not relation or (relation == SPAN) != (role == "N" and nuclei == 1):
            return "must have `span` on a sole nucleus and a relation on every other child"
    return None
