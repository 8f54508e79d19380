"""From a tree to the actions that build it, and from a final state back to a tree."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rsttree.core.binarize import binarize, debinarize
from rsttree.core.document import Document
from rsttree.core.forest import join_forest, split_forest
from rsttree.core.labels import merge_label, split_label
from rsttree.core.tree import Added, Node, Tree, TreeBuilder
from rsttree.parsers.transition.config import Variant
from rsttree.parsers.transition.system import FLAT, Action, State


class Step(NamedTuple):
    """`label` is that of the node made. An action that only joins the trees of a forest is not `annotated`."""

    action: Action
    label: str = ""
    annotated: bool = True


def oracle(tree: Tree, variant: Variant = "multi", authors_rule: bool = False) -> Iterator[Step]:
    """The steps in post-order. Several satellites of one nucleus attach one by one, as `binarize` has them."""
    tree = binarize(join_forest(split_forest(tree)))
    shifted = 0
    for node in tree.branches:
        yield from [Step(Action.SHIFT)] * (node.end - shifted)
        shifted = node.end
        action = _reduction(node, tree.nodes[node.children[1]], variant, authors_rule)
        yield Step(action, merge_label(node), node.added is not Added.JOIN)
    if not shifted:
        yield Step(Action.SHIFT)


def _reduction(node: Node, right: Node, variant: Variant, authors_rule: bool) -> Action:
    opens, extends = _is_rest_of_list(node), node.is_multinuclear and _is_rest_of_list(right)
    if variant == "multi" and (extends or (opens and authors_rule)):
        return Action.FLAT_REDUCE
    if variant in ("multi", "binary") and (opens or extends):
        return Action.REDUCE_FLAT
    return Action(f"R-{node.nuclearity}")


def _is_rest_of_list(node: Node) -> bool:
    return node.is_multinuclear and node.added is Added.BINARIZATION


def build_tree(
    document: Document, state: State, variant: Variant, labels: Mapping[int, str], confidences: Mapping[int, float]
) -> Tree:
    """The tree of a final state, given the N-R label of each of its nodes.

    In the binary variant, a chain of N̂ nodes with one label becomes the list that it stands for.
    """
    parts, nodes = state.parts, state.nodes()
    links = [(index, parts[index].right) for index in nodes if variant == "binary" and parts[index].form == FLAT]
    chained = {right for index, right in links if parts[right].form == FLAT and labels[right] == labels[index]}
    builder = TreeBuilder(document)
    number = {edu: edu for edu in range(state.edus)}
    for index, children in nodes.items():
        nuclearity, relation = split_label(labels[index])
        number[index] = builder.branch(
            [number[child] for child in children],
            nuclearity.ljust(len(children), "N"),
            relation,
            confidences.get(index),
            Added.BINARIZATION if index in chained else None,
        )
    return debinarize(builder.build()) if chained else builder.build()
