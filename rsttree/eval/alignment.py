"""A gold tree and a prediction brought onto common ground: one text, one binarisation, the same unjudged joins."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from rsttree.core.binarize import Branching, binarize, debinarize
from rsttree.core.characters import match_texts, squeeze
from rsttree.core.forest import split_forest
from rsttree.core.tree import Added, Node, Tree, TreeBuilder
from rsttree.errors import log

Extent = tuple[int, int]


@dataclass(frozen=True)
class Side:
    """One side of a comparison. `offsets` are the EDUs' edges in the squeezed text, from 0 to its length."""

    binary: Tree
    nary: Tree
    offsets: list[int]

    def extent(self, node: Node) -> Extent:
        return self.offsets[node.start], self.offsets[node.end]


def align(gold: Tree, predicted: Tree, branching: Branching, name: str) -> tuple[Side, Side]:
    gold_edus, predicted_edus = ([squeeze(edu) for edu in tree.edus] for tree in (gold, predicted))

    def explain(difference: str) -> str:
        return f"{name}: gold and prediction have different text, {difference}; parse the text of the gold file"

    for slip in match_texts("".join(gold_edus), "".join(predicted_edus), explain):
        log.warning("%s: gold and prediction differ in one letter, %s; no score depends on it", name, slip)
    gold_side, predicted_side = _side(gold, gold_edus, branching), _side(predicted, predicted_edus, branching)
    if len(gold_side.binary.roots) > 1:
        predicted_side = _without_joins(predicted_side, gold_side)
    return gold_side, predicted_side


def _side(tree: Tree, edus: list[str], branching: Branching) -> Side:
    tree = Tree(tree.document, tree.nodes) if tree.signals or tree.secondary_edges else tree
    added = {node.added for node in tree.branches}
    tree = split_forest(tree) if Added.JOIN in added else tree
    tree = debinarize(tree) if Added.BINARIZATION in added else tree
    return Side(binarize(tree, branching), tree, [0, *accumulate(map(len, edus))])


def _without_joins(predicted: Side, gold: Side) -> Side:
    """The prediction without the nodes that only join whole gold trees, on which gold has no opinion."""
    opens: defaultdict[int, set[int]] = defaultdict(set)
    closes: defaultdict[int, set[int]] = defaultdict(set)
    for row_number, row in enumerate(_unjoined_rows(gold.binary)):
        for start, end in map(gold.extent, row):
            opens[start].add(row_number)
            closes[end].add(row_number)
    annotated = set(map(gold.extent, gold.binary.nodes))
    loose = {gold.extent(gold.binary.nodes[root]) for root in gold.binary.roots}

    tree = predicted.binary
    builder = TreeBuilder(tree.document)
    number = list(range(len(builder.nodes)))
    is_loose = [predicted.extent(node) in loose for node in tree.nodes]
    for index, node in enumerate(tree.branches, len(number)):
        start, end = predicted.extent(node)
        if opens[start] & closes[end] and (start, end) not in annotated:
            heir = min(node.children, key=is_loose.__getitem__)  # an attached part takes the join's place
            is_loose[index] = is_loose[heir]
            number.append(number[heir])
        else:
            children = [number[child] for child in node.children]
            number.append(builder.branch(children, node.nuclearity, node.relations, added=node.added))
    forest = builder.build()
    return Side(forest, debinarize(forest), predicted.offsets)


def _unjoined_rows(forest: Tree) -> Iterator[list[Node]]:
    """Neighbours that the annotation leaves unjoined: the top trees, and each gap's trees with the nodes beside it."""
    root_at = {forest.nodes[root].start: forest.nodes[root] for root in forest.roots}

    def roots_between(start: int, end: int) -> Iterator[Node]:
        while start < end and start in root_at:
            yield root_at[start]
            start = root_at[start].end

    yield list(roots_between(0, len(forest.document.edus)))
    for node in forest.branches:
        for left, right in pairwise(forest.nodes[child] for child in node.children):
            if left.end < right.start:
                yield [left, *roots_between(left.end, right.start), right]
