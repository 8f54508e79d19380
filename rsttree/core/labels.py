"""N-R labels: the nuclearity and the relation of a binary node as one tag, such as `NS:elaboration`."""

from rsttree.core.tree import Node


def merge_label(node: Node) -> str:
    return f"{node.nuclearity}:{node.relation}"


def split_label(label: str) -> tuple[str, str]:
    """The nuclearity and the relation, which may itself hold colons."""
    nuclearity, _, relation = label.partition(":")
    return nuclearity, relation
