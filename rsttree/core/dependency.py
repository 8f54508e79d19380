"""Constituency trees to dependencies between EDUs, and back."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple, get_args

from rsttree.core.document import Document
from rsttree.core.tree import SPAN, Tree, TreeBuilder
from rsttree.errors import RstError

Scheme = Literal["li", "chain", "hirao"]
ROOT = "ROOT"


class Dependency(NamedTuple):
    """How one EDU attaches. `head` counts EDUs from 1, as files do, and is 0 for a root.

    Among the dependents of one head, the lowest `order` joins it first. `head_relation` is the relation of the first
    member of a multinuclear node, where it differs from this member's.
    """

    head: int = 0
    relation: str = ROOT
    multinuclear: bool = False
    order: int = 0
    head_relation: str = ""


def head_edus(tree: Tree) -> list[int]:
    """For each node, the index of the EDU reached by following first nuclei down."""
    heads = list(range(len(tree.document.edus)))
    for node in tree.branches:
        heads.append(heads[node.children[node.nuclearity.index("N")]])
    return heads


def to_dependencies(tree: Tree, scheme: Scheme = "li") -> list[Dependency]:
    """One dependency for each EDU. A satellite depends on the head of its nucleus.

    The members of a multinuclear node depend on the first member (`li`), each on the one before (`chain`), or all on
    whatever the node depends on, with its relation (`hirao`).
    """
    if scheme not in get_args(Scheme):
        raise RstError(f"there is no dependency scheme {scheme!r}; use li, chain or hirao")
    heads = head_edus(tree)
    dependencies = [Dependency()] * len(tree.document.edus)
    attached = [0] * len(dependencies)
    for node in tree.branches:
        if node.is_multinuclear and scheme == "hirao":
            continue
        nucleus, governors = node.nuclearity.index("N"), set()
        for position, (child, relation) in enumerate(zip(node.children, node.relations, strict=True)):
            if position != nucleus:
                sister = position - 1 if node.is_multinuclear and scheme == "chain" else nucleus
                head = heads[node.children[sister]]
                other = node.relations[sister] if node.relations[sister] not in (SPAN, relation) else ""
                dependencies[heads[child]] = Dependency(head + 1, relation, node.is_multinuclear, attached[head], other)
                governors.add(head)
        for head in governors:
            attached[head] += 1
    if scheme == "hirao":
        for node in reversed(tree.branches):
            if node.is_multinuclear:
                for first, second in pairwise(node.children):
                    dependencies[heads[second]] = dependencies[heads[first]]
    return dependencies


def from_dependencies(document: Document, dependencies: Sequence[Dependency]) -> Tree:
    """Undo `to_dependencies` in the `li` scheme. A `chain` comes back as a list nested to the right."""
    dependents: dict[int, list[int]] = defaultdict(list)
    for edu, dependency in enumerate(dependencies):
        if not 0 <= dependency.head <= len(dependencies):
            raise RstError(f"EDU {edu + 1} has head {dependency.head}, which does not exist; reattach it")
        dependents[dependency.head - 1].append(edu)
    order = list(dependents[-1])
    for edu in order:
        order += dependents[edu]
    if len(order) < len(dependencies):
        stray = min(set(range(len(dependencies))).difference(order))
        raise RstError(f"the heads above EDU {stray + 1} form a cycle; give one of them head 0")
    builder = TreeBuilder(document)
    tops = list(range(len(dependencies)))  # the largest node so far that each EDU heads
    for head in reversed(order):
        for layer in _layers(head, dependents[head], dependencies):
            tops[head] = _attach(builder, head, layer, dependencies, tops)
    return builder.build()


def _layers(head: int, dependents: list[int], dependencies: Sequence[Dependency]) -> list[list[int]]:
    """The dependents that join the head together, innermost first.

    Where members and satellites tie, the satellites nearer than a member join before it, and the others last.
    """

    def rank(edu: int) -> int:
        return dependencies[edu].order

    layers = []
    for _, group in groupby(sorted(dependents, key=rank), rank):
        tied = list(group)
        members = [edu for edu in tied if dependencies[edu].multinuclear]
        first, last = min([head, *members]), max([head, *members])
        inside = sorted((edu for edu in tied if first <= edu <= last), key=lambda edu: abs(edu - head))
        layers += [list(run) for _, run in groupby(inside, lambda edu: dependencies[edu].multinuclear)]
        if outside := [edu for edu in tied if not first <= edu <= last]:
            layers.append(outside)
    return layers


def _attach(
    builder: TreeBuilder, head: int, layer: list[int], dependencies: Sequence[Dependency], tops: list[int]
) -> int:
    first = dependencies[layer[0]]
    edus = sorted([head, *layer])
    for left, right in pairwise(edus):
        if builder.nodes[tops[left]].end > builder.nodes[tops[right]].start:
            raise RstError(f"the branches of EDUs {left + 1} and {right + 1} cross; check their heads and order")
    own = first.head_relation or first.relation if first.multinuclear else SPAN
    nuclearity = "".join("N" if edu == head or first.multinuclear else "S" for edu in edus)
    relations = [own if edu == head else dependencies[edu].relation for edu in edus]
    return builder.branch([tops[edu] for edu in edus], nuclearity, relations)
