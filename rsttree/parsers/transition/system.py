"""The transition system: a stack of subtrees, a queue of EDUs, and the actions that make one tree of them."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

FLAT = "N̂"  # the form of a node with three or more nuclei


class Action(StrEnum):
    SHIFT = "SH"
    REDUCE_NN = "R-NN"
    REDUCE_NS = "R-NS"
    REDUCE_SN = "R-SN"
    REDUCE_FLAT = f"R-{FLAT}"
    FLAT_REDUCE = "R̂"

    @property
    def form(self) -> str:
        """The nuclearity of the node that a reduction makes."""
        return FLAT if self is Action.FLAT_REDUCE else self.removeprefix("R-")


class Part(NamedTuple):
    """A subtree over the EDUs from `start` up to `end`. `head` is the EDU reached through its leftmost nuclei."""

    start: int
    end: int
    head: int
    form: str = ""
    left: int = -1
    right: int = -1
    extends: bool = False
    """Whether `left` joined the front of the children of `right`, a node which this one then replaces."""

    @property
    def nuclearity(self) -> str:
        return "NN" if self.form == FLAT else self.form


class State:
    """`parts` has the EDUs and then what each reduction made. The stack holds indices into it.

    R̂ extends a flat node that Reduce-N̂ opened. Under the authors' rule R̂ opens it too, and so cannot tell
    (1 2 (3 4 5)) from (1 2 3 4 5).
    """

    def __init__(self, edus: int, authors_rule: bool = False) -> None:
        self.edus, self.authors_rule = edus, authors_rule
        self.parts = [Part(edu, edu + 1, edu) for edu in range(edus)]
        self.stack: list[int] = []
        self.front = 0
        self.previous: Action | None = None

    @property
    def is_final(self) -> bool:
        return self.front == self.edus and len(self.stack) == 1

    def top(self, depth: int = 0) -> Part | None:
        return self.parts[self.stack[-1 - depth]] if depth < len(self.stack) else None

    def queued(self, place: int = 0) -> Part | None:
        return self.parts[self.front + place] if self.front + place < self.edus else None

    def allows(self, action: Action) -> bool:
        if action is Action.SHIFT:
            return self.front < self.edus
        if len(self.stack) < 2:
            return False
        return action is not Action.FLAT_REDUCE or self.authors_rule or self.parts[self.stack[-1]].form == FLAT

    def apply(self, action: Action) -> None:
        self.previous = action
        if action is Action.SHIFT:
            self.stack.append(self.front)
            self.front += 1
            return
        right, left = self.stack.pop(), self.stack.pop()
        first, last = self.parts[left], self.parts[right]
        head = last.head if action is Action.REDUCE_SN else first.head
        extends = action is Action.FLAT_REDUCE and last.form == FLAT
        self.stack.append(len(self.parts))
        self.parts.append(Part(first.start, last.end, head, action.form, left, right, extends))

    def nodes(self) -> dict[int, list[int]]:
        """The children of each inner node, lower nodes first."""
        replaced = {part.right for part in self.parts if part.extends}
        inner = range(self.edus, len(self.parts))
        return {index: list(self._children(self.parts[index])) for index in inner if index not in replaced}

    def _children(self, part: Part) -> Iterator[int]:
        while part.extends:
            yield part.left
            part = self.parts[part.right]
        yield from (part.left, part.right)
