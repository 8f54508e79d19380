"""Multi-branch trees to binary ones and back."""

from collections.abc import Sequence
from typing import Literal

from rsttree.core.tree import SPAN, Added, Node, Tree, TreeBuilder, renumber_links

Branching = Literal["right", "left"]


def binarize(tree: Tree, branching: Branching = "right") -> Tree:
    """Give every node two children, marking the nodes that this adds.

    Right-branching nests a list as (A (B C)) and attaches the satellites on the right first, nearest first.
    Left-branching is its mirror image.
    """
    builder = TreeBuilder(tree.document)
    number = {index: index for index in range(len(builder.nodes))}
    for index, node in enumerate(tree.branches, len(number)):
        number[index] = _add_pairs(builder, node, [number[child] for child in node.children], branching)
    return builder.build(*renumber_links(tree.secondary_edges, tree.signals, number))


def _add_pairs(builder: TreeBuilder, node: Node, children: Sequence[int], branching: Branching) -> int:
    """Grow one child outwards, a sister at a time, until it covers the node."""
    core = node.nuclearity.rindex("N") if branching == "right" else node.nuclearity.index("N")
    before, after = range(core - 1, -1, -1), range(core + 1, len(children))
    sisters = [*after, *before] if branching == "right" else [*before, *after]
    grown, relation = children[core], node.relations[core]
    for sister in sisters:
        pair = [(grown, "N", relation), (children[sister], node.nuclearity[sister], node.relations[sister])]
        members, roles, relations = zip(*(pair if sister > core else pair[::-1]), strict=True)
        added = node.added if sister == sisters[-1] else node.added or Added.BINARIZATION
        grown = builder.branch(members, "".join(roles), relations, node.confidence, added)
        relation = node.relations[sister] if node.is_multinuclear else SPAN
    return grown


def debinarize(tree: Tree) -> Tree:
    """Undo `binarize`: dissolve the nodes that it added, and no others."""
    builder = TreeBuilder(tree.document)
    number = {index: index for index in range(len(builder.nodes))}
    dissolved = {
        child
        for node in tree.branches
        for child, role in zip(node.children, node.nuclearity, strict=True)
        if tree.nodes[child].added is Added.BINARIZATION
        and role == "N"
        and tree.nodes[child].is_multinuclear == node.is_multinuclear
    }
    for index, node in enumerate(tree.branches, len(number)):
        if index in dissolved:
            continue
        flat, opened, pending = [], [index], _labelled_children(node)[::-1]
        while pending:
            child, role, relation = pending.pop()
            if child in dissolved:
                opened.append(child)
                pending += _labelled_children(tree.nodes[child])[::-1]
            else:
                flat.append((number[child], role, relation))
        children, roles, relations = zip(*flat, strict=True)
        merged = builder.branch(children, "".join(roles), relations, node.confidence, node.added)
        number.update(dict.fromkeys(opened, merged))
    return builder.build(*renumber_links(tree.secondary_edges, tree.signals, number))


def _labelled_children(node: Node) -> list[tuple[int, str, str]]:
    return list(zip(node.children, node.nuclearity, node.relations, strict=True))
