"""What each metric takes from a tree, and how many of those items a prediction gets right."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple

from rsttree.core.characters import squeeze
from rsttree.core.dependency import Scheme, to_dependencies
from rsttree.core.tree import SPAN
from rsttree.eval.alignment import Side
from rsttree.eval.scores import ASPECTS, Counts

LEVELS = ("sentence", "paragraph", "document")
LENGTHS = {2: "1-2", 4: "3-4", 8: "5-8", 16: "9-16", 32: "17-32", 64: "33-64", None: "65+"}

Key = tuple[str, ...]
Classify = Callable[[str], str]


class Item(NamedTuple):
    """One claim of a tree: that there is a node at `place`, with these labels."""

    place: tuple[int, ...]
    nuclearity: str = ""
    relation: str = ""


_ASPECT: Mapping[str, Callable[[Item], Hashable]] = {
    "span": attrgetter("place"),
    "nuclearity": attrgetter("place", "nuclearity"),
    "relation": attrgetter("place", "relation"),
    "full": attrgetter(*Item._fields),
}


@dataclass(frozen=True)
class DocumentCounts:
    """Counts under keys such as `("parseval", "full")`, and the gold and predicted relation of each shared span."""

    name: str
    counts: dict[Key, Counts]
    confusion: Counter[tuple[str, str]]
    gold_edus: bool


def count_document(name: str, gold: Side, predicted: Side, classify: Classify, scheme: Scheme) -> DocumentCounts:
    sides = gold, predicted
    brackets = [list(_brackets(side, classify)) for side in sides]
    counts = _match(("parseval",), brackets)
    for metric, items in ("rst_parseval", _constituents), ("strict", _splits), ("nary", _flat_brackets):
        counts |= _match((metric,), [list(items(side, classify)) for side in sides])
    counts |= _match(("segmentation",), [[Item((at,)) for at in side.offsets[1:-1]] for side in sides], ["span"])
    counts |= _match(("dependency",), _arcs(gold, predicted, classify, scheme), ["span", "relation"])
    counts |= _match_groups("by_relation", brackets, lambda item: item.relation)
    counts |= _match_groups("by_nuclearity", brackets, lambda item: item.nuclearity)
    counts |= _match_groups("by_length", brackets, lambda item: _length(item, gold.offsets))
    if level := _leveller(gold, predicted):
        counts |= _match_groups("by_level", brackets, level)
    relation_at = {item.place: item.relation for item in brackets[0]}
    confusion = Counter((relation_at[item.place], item.relation) for item in brackets[1] if item.place in relation_at)
    return DocumentCounts(name, counts, confusion, gold.offsets == predicted.offsets)


def _match(key: Key, sides: Sequence[list[Item]], aspects: Sequence[str] = ASPECTS) -> dict[Key, Counts]:
    gold, predicted = sides
    counts = {}
    for aspect in aspects:
        counts[*key, aspect] = Counts(_shared(gold, predicted, _ASPECT[aspect]), len(gold), len(predicted))
    return counts


def _shared(gold: list[Item], predicted: list[Item], claim: Callable[[Item], Hashable]) -> int:
    distinct = set(map(claim, gold))
    if len(distinct) == len(gold):  # nearly always, and sets are several times quicker
        return len(distinct.intersection(map(claim, predicted)))
    return (Counter(map(claim, gold)) & Counter(map(claim, predicted))).total()


def _match_groups(breakdown: str, sides: list[list[Item]], group_of: Callable[[Item], str]) -> dict[Key, Counts]:
    groups: defaultdict[str, tuple[list[Item], list[Item]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate(sides):
        for item in items:
            groups[group_of(item)][side].append(item)
    counts: dict[Key, Counts] = {}
    for group, members in groups.items():
        counts |= _match((breakdown, group), members)
    return counts


def _brackets(side: Side, classify: Classify) -> Iterator[Item]:
    """Original Parseval: the inner nodes, root included."""
    for node in side.binary.branches:
        yield Item(side.extent(node), node.nuclearity, classify(node.relation))


def _constituents(side: Side, classify: Classify) -> Iterator[Item]:
    """RST-Parseval: every node but the root, with its role and its relation to its parent."""
    for node in side.binary.branches:
        for child, role, relation in zip(node.children, node.nuclearity, node.relations, strict=True):
            yield Item(side.extent(side.binary.nodes[child]), role, SPAN if relation == SPAN else classify(relation))


def _splits(side: Side, classify: Classify) -> Iterator[Item]:
    """The strict metric: the inner nodes, each known by both of its children."""
    for node in side.binary.branches:
        left, right = (side.extent(side.binary.nodes[child]) for child in node.children)
        yield Item(left + right, node.nuclearity, classify(node.relation))


def _flat_brackets(side: Side, classify: Classify) -> Iterator[Item]:
    """The inner nodes of the multi-branch tree. A list is NN however long it is."""
    for node in side.nary.branches:
        relations = dict.fromkeys(classify(relation) for relation in node.relations if relation != SPAN)
        yield Item(side.extent(node), "NN" if node.is_multinuclear else node.nuclearity, " ".join(relations))


def _arcs(gold: Side, predicted: Side, classify: Classify, scheme: Scheme) -> list[list[Item]]:
    """Each side's EDUs with their heads. The root EDU counts; one that gold leaves unattached does not."""
    roots = [gold.binary.nodes[root] for root in gold.binary.roots]
    unattached = {gold.extent(root) for root in roots if not root.children and len(roots) > 1}
    sides = []
    for side in gold, predicted:
        edus = [(0, 0), *pairwise(side.offsets)]
        arcs = zip(edus[1:], to_dependencies(side.binary, scheme), strict=True)
        sides.append(
            [Item(edu + edus[arc.head], "", classify(arc.relation)) for edu, arc in arcs if edu not in unattached]
        )
    return sides


def _length(item: Item, gold_offsets: list[int]) -> str:
    """The band for the number of gold EDUs that an item touches."""
    start, end = item.place
    edus = bisect_left(gold_offsets, end) - bisect_right(gold_offsets, start) + 1
    return next(band for most, band in LENGTHS.items() if most is None or edus <= most)


def _leveller(gold: Side, predicted: Side) -> Callable[[Item], str] | None:
    """A function from an item to the smallest known unit that holds it. Gold's units go before the prediction's."""
    documents = gold.binary.document, predicted.binary.document
    units: dict[str, list[int]] = {}
    for level, starts in (
        ("sentence", [document.sentence_starts for document in documents]),
        ("paragraph", [document.paragraph_starts for document in documents]),
    ):
        if known := next(((d.text, at) for d, at in zip(documents, starts, strict=True) if at), None):
            text, offsets = known
            units[level] = list(accumulate(len(squeeze(text[a:b])) for a, b in pairwise((0, *offsets))))

    def level_of(item: Item) -> str:
        start, end = item.place
        inside = (level for level, edges in units.items() if bisect_right(edges, start) == bisect_left(edges, end))
        return next(inside, "document")

    return level_of if units else None
