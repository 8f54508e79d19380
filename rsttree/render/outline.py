"""A tree as a flat list of its nodes, each with what a picture says about it."""

from collections.abc import Callable
from typing import NamedTuple

from rsttree.core.tree import SPAN, Node, Tree
from rsttree.render.text import printable


class Entry(NamedTuple):
    """A node and its tie to its parent. A root has no role, and a sole nucleus no relation."""

    number: int
    node: Node
    depth: int = 0
    parent: int | None = None
    role: str = ""
    relation: str = ""
    arrow: str = ""  # from a satellite to its nucleus, when text runs down the page
    is_last: bool = True

    @property
    def edus(self) -> str:
        return edu_range(self.node)


def edu_range(node: Node) -> str:
    return str(node.end) if node.end - node.start == 1 else f"{node.start + 1}–{node.end}"


def secondary_notes(tree: Tree) -> dict[int, list[str]]:
    """Each secondary edge in words, under the number of the node that it leaves."""
    notes: dict[int, list[str]] = {}
    for source, target, relation in tree.secondary_edges:
        note = f"also {printable(relation)}: {edu_range(tree.nodes[source])} → {edu_range(tree.nodes[target])}"
        notes.setdefault(source, []).append(note)
    return notes


def stacked_heights(tree: Tree, rise: Callable[[Node], int]) -> list[int]:
    """How high each node stands if it rises that far above all that is under it, trees that it jumps over included."""
    heights = [0] * len(tree.document.edus)
    skyline: list[tuple[int, int]] = []  # the end and the height of each finished part, left to right
    for node in tree.branches:
        floor = 0
        while skyline and skyline[-1][0] > node.start:
            floor = max(floor, skyline.pop()[1])
        heights.append(floor + rise(node))
        skyline.append((node.end, heights[-1]))
    return heights


def outline(tree: Tree) -> list[Entry]:
    """Every node, parents before children."""
    entries = {root: Entry(root, tree.nodes[root]) for root in tree.roots}
    order = list(tree.preorder())
    for parent in order:
        node = tree.nodes[parent]
        core = node.nuclearity.find("N")
        for place, (child, role, name) in enumerate(zip(node.children, node.nuclearity, node.relations, strict=True)):
            entries[child] = Entry(
                child,
                tree.nodes[child],
                entries[parent].depth + 1,
                parent,
                role,
                relation="" if name == SPAN else printable(name),
                arrow="" if role == "N" else "↓" if place < core else "↑",
                is_last=child == node.children[-1],
            )
    return [entries[number] for number in order]
