"""What a node claims, in terms that hold across segmentations. A confidence is the chance that the claim is right."""

from typing import NamedTuple

from rsttree.core.binarize import binarize
from rsttree.core.document import Document
from rsttree.core.labels import merge_label
from rsttree.core.tree import Node, Tree


class Claim(NamedTuple):
    start: int
    end: int
    """Offsets into the text."""
    label: str

    @classmethod
    def over(cls, document: Document, first_edu: int, end_edu: int, label: str) -> "Claim":
        return cls(document.edus[first_edu].start, document.edus[end_edu - 1].end, label)

    @classmethod
    def of(cls, tree: Tree, node: Node) -> "Claim":
        """A list claims what its outermost node would if it were binarised."""
        label = merge_label(node._replace(nuclearity=node.nuclearity[:2]))
        return cls.over(tree.document, node.start, node.end, label)


def true_claims(gold: Tree) -> set[Claim]:
    return {Claim.of(gold, node) for node in binarize(gold).branches}
