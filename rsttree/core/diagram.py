"""A binary tree as the two-channel image of Zhang, Kong & Zhou (2021): structure (ST) and N-R labels (NR).

Rows are depths, the root's first. Column k is the boundary after the first k EDUs, so there are N + 1 columns.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsttree.core.labels import merge_label
from rsttree.core.tree import Added, Tree

BACKGROUND = (-2, 0)  # in ST and in NR
LEAF = -1
UNLABELLED = -1


class Splits(NamedTuple):
    """The inner nodes of a binary tree in pre-order. Each covers EDUs [start, end) and is cut before EDU `split`."""

    start: NDArray[np.int64]
    split: NDArray[np.int64]
    end: NDArray[np.int64]
    label: NDArray[np.int64]

    @classmethod
    def of(cls, tree: Tree, labels: Sequence[str]) -> "Splits":
        """From one binary tree. Labels are numbered by their place in `labels`; a forest's joins have none."""
        number = {label: index for index, label in enumerate(labels)}
        rows = []
        for node in (tree.nodes[index] for index in tree.preorder()):
            if node.children:
                _, right = node.children
                label = UNLABELLED if node.added is Added.JOIN else number[merge_label(node)]
                rows.append((node.start, tree.nodes[right].start, node.end, label))
        return cls(*np.array(rows, dtype=np.int64).reshape(-1, 4).T)

    def subtree(self, node: int) -> "Splits":
        """The splits from this node down, as a tree of their own."""
        first, rows = self.start[node], slice(node, node + self.end[node] - self.start[node] - 1)
        return Splits(self.start[rows] - first, self.split[rows] - first, self.end[rows] - first, self.label[rows])

    def depths(self) -> NDArray[np.int64]:
        """In pre-order a node's descendants follow it directly, so its depth is how many such runs it lies in."""
        nodes = np.arange(len(self.start))
        closed: NDArray[np.int64] = np.bincount(nodes + self.end - self.start - 1, minlength=len(nodes) + 1).cumsum()
        return nodes - closed[:-1]


def label_set(trees: Sequence[Tree]) -> list[str]:
    """The N-R labels of binary trees, in a fixed order."""
    return sorted({merge_label(node) for tree in trees for node in tree.branches if node.added is not Added.JOIN})


def diagram(splits: Splits) -> NDArray[np.float32]:
    """[2, depths, EDUs + 1]. A split is 0 in ST and its label + 1 in NR; a leaf is -1, a step down and aside."""
    depth = splits.depths()
    image = np.empty((2, depth.max(initial=-1) + 2, len(depth) + 2), dtype=np.float32)
    image[0], image[1] = BACKGROUND
    image[0, depth, splits.split], image[1, depth, splits.split] = 0, splits.label + 1
    for edge, side in (splits.start, -1), (splits.end, 1):
        leaves = splits.split + side == edge
        image[:, depth[leaves] + 1, edge[leaves]] = LEAF
    if not len(depth):
        image[:] = LEAF
    return image
