"""Where each part of the classic RST diagram goes, in pixels. Heights count upwards from the top of the text."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import sqrt

from rsttree.core.tree import Node, Tree
from rsttree.render.outline import secondary_notes, stacked_heights
from rsttree.render.text import ems, printable, words, wrap

TEXT_SIZE, LABEL_SIZE = 13, 12
LEVEL = 58  # from a bar to the bars of its children
NESTING = 20  # from an arc to the next one over it
_TEXT_PADDING, _LABEL_PADDING = 20, 32
_NARROWEST, _SHAPE = 64, 30  # a block of text is about _SHAPE pixels wide for each line in it


@dataclass(frozen=True)
class Diagram:
    """`edges` are the borders of the EDUs' columns; `lines` and `notes` are by EDU, and the rest by node.

    A node's lines meet its bar at `anchors`; `heights` is the height of its bar, and `floors` that of its children's.
    """

    edges: list[int]
    lines: list[list[str]]
    notes: list[list[str]]
    anchors: list[float]
    heights: list[int]
    floors: list[int]


def lay_out(tree: Tree) -> Diagram:
    texts = [printable(edu) for edu in tree.edus]
    widths = _column_widths(tree, texts)
    edges = list(accumulate(widths, initial=0))
    anchors = [edge + width / 2 for edge, width in zip(edges, widths, strict=False)]
    for node in tree.branches:
        nuclei = [child for child, role in zip(node.children, node.nuclearity, strict=True) if role == "N"]
        anchors.append((anchors[nuclei[0]] + anchors[nuclei[-1]]) / 2)
    lines = [wrap(text, (width - _TEXT_PADDING) / TEXT_SIZE, ems) for text, width in zip(texts, widths, strict=True)]
    notes: list[list[str]] = [[] for _ in texts]
    for source, edge_notes in secondary_notes(tree).items():
        edu = tree.nodes[source].start
        notes[edu] += [
            line for note in edge_notes for line in wrap(note, (widths[edu] - _TEXT_PADDING) / LABEL_SIZE, ems)
        ]
    return Diagram(edges, lines, notes, anchors, *_heights(tree))


def fan_label(node: Node) -> str:
    """The relation of a multinuclear node, or that of each member where they disagree."""
    return printable(node.relation if len(set(node.relations)) == 1 else " / ".join(node.relations))


def _column_widths(tree: Tree, texts: list[str]) -> list[int]:
    """Wide enough for the text, and for the label that sits over the border between two sisters."""
    widths = [max(_NARROWEST, _text_width(text) + _TEXT_PADDING) for text in texts]
    for node in tree.branches:
        core = node.nuclearity.find("N")
        satellites = [printable(relation) for place, relation in enumerate(node.relations) if place != core]
        labels = [fan_label(node)] if node.is_multinuclear else satellites
        for label, left, right in zip(labels, node.children, node.children[1:], strict=False):
            for edu in tree.nodes[left].end - 1, tree.nodes[right].start:
                widths[edu] = max(widths[edu], ems(label) * LABEL_SIZE + _LABEL_PADDING)
    return [int(width) + 1 for width in widths]


def _text_width(text: str) -> float:
    """A squat block that breaks no ordinary word."""
    longest_word = min(max(map(ems, words(text)), default=0), 16) * TEXT_SIZE
    length = ems(text) * TEXT_SIZE
    return min(length, max(longest_word, sqrt(length * _SHAPE)))


def _heights(tree: Tree) -> tuple[list[int], list[int]]:
    """Sisters share the lowest level that clears everything under them, and lie above any tree between them."""

    def lift(node: Node) -> int:
        return NESTING * any(tree.nodes[a].end < tree.nodes[b].start for a, b in pairwise(node.children))

    heights = stacked_heights(tree, lambda node: lift(node) + _rise(node))
    floors = [height - _rise(node) if node.children else 0 for node, height in zip(tree.nodes, heights, strict=True)]
    for node, floor in zip(tree.nodes, floors, strict=True):
        for child in node.children:
            heights[child] = floor
    return heights, floors


def _rise(node: Node) -> int:
    before, _, after = node.nuclearity.partition("N")
    return LEVEL if node.is_multinuclear else LEVEL + NESTING * (max(len(before), len(after)) - 1)
