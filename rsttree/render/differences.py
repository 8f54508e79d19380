"""Where two trees over one text differ, however each was segmented or tokenised."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Literal, NamedTuple

from rsttree.core.tree import Tree
from rsttree.eval.alignment import Side, align
from rsttree.render.outline import Entry, outline

Kind = Literal["segmentation", "span", "nuclearity", "relation"]


class Difference(NamedTuple):
    kind: Kind
    note: str


class Compared(NamedTuple):
    """One of two trees. `differences` is by node number.

    `blocks` is by EDU: the stretches of text that both trees cut out are numbered, so that they can be shown abreast.
    """

    tree: Tree
    differences: dict[int, Difference]
    blocks: list[int]


def compare(
    first: Tree, second: Tree, classify: Callable[[str], str] = str.casefold, name: str = ""
) -> tuple[Compared, Compared]:
    """Match nodes by the characters that they cover. Relations are the same if `classify` makes them so.

    Trees over different texts are refused, in a message that begins with `name`.
    """
    sides = align(first, second, "right", name or first.document.name or "the two trees")
    shared_edges = sorted(set(sides[0].offsets) & set(sides[1].offsets))

    def compared(tree: Tree, side: Side, other: Tree, other_side: Side) -> Compared:
        twins = {other_side.extent(entry.node): entry for entry in outline(other)}
        differences = {
            entry.number: difference
            for entry in outline(tree)
            if (difference := _difference(entry, twins.get(side.extent(entry.node)), classify))
        }
        return Compared(tree, differences, [bisect_right(shared_edges, start) - 1 for start in side.offsets[:-1]])

    return compared(first, sides[0], second, sides[1]), compared(second, sides[1], first, sides[0])


def _difference(entry: Entry, twin: Entry | None, classify: Callable[[str], str]) -> Difference | None:
    if not entry.node.children and (twin is None or twin.node.children):
        return Difference("segmentation", "EDU only here")
    if twin is None:
        return Difference("span", "span only here")
    note = f"other has {twin.role or 'a root'} {twin.relation}".rstrip()
    if entry.role != twin.role:
        return Difference("nuclearity", note)
    return Difference("relation", note) if classify(entry.relation) != classify(twin.relation) else None
