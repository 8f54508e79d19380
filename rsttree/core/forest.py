"""Forests as single trees, for the formats and tasks that need one root."""

from rsttree.core.tree import Added, Node, Tree, TreeBuilder, renumber_links
from rsttree.errors import RstError

JOIN_RELATION = "rsttree-join"


def join_forest(tree: Tree) -> Tree:
    """One tree, by marked joins that leave every annotated node its span.

    The roots become members of one join. A tree that another jumps over is joined to the child before the gap.
    """
    if len(tree.roots) == 1:
        return tree
    builder = TreeBuilder(tree.document)
    number = {index: index for index in range(len(builder.nodes))}
    root_at = {tree.nodes[root].start: root for root in tree.roots}

    def join_up_to(first: int, end: int) -> int:
        members = [number[first]]
        while (position := builder.nodes[members[-1]].end) < end:
            if position not in root_at or tree.nodes[root_at[position]].end > end:
                raise RstError(f"two trees cross at EDU {position + 1}, so they cannot be joined; attach them by hand")
            members.append(number[root_at[position]])
        if len(members) == 1:
            return members[0]
        return builder.branch(members, "N" * len(members), JOIN_RELATION, added=Added.JOIN)

    for index, node in enumerate(tree.branches, len(number)):
        ends = [*(tree.nodes[child].start for child in node.children[1:]), node.end]
        children = [join_up_to(child, end) for child, end in zip(node.children, ends, strict=True)]
        number[index] = builder.branch(children, node.nuclearity, node.relations, node.confidence, node.added)
    join_up_to(tree.roots[0], len(tree.document.edus))
    return builder.build(*renumber_links(tree.secondary_edges, tree.signals, number))


def split_forest(tree: Tree) -> Tree:
    """Undo `join_forest`: remove the joins, leaving their first member in their place.

    Files other than JSON have no marks on nodes, so a join is also known by its relation.
    """
    if not any(map(_is_join, tree.branches)):
        return tree
    builder = TreeBuilder(tree.document)
    number = {index: index for index in range(len(builder.nodes))}
    for index, node in enumerate(tree.branches, len(number)):
        children = [number[child] for child in node.children]
        if _is_join(node):
            number[index] = children[0]
        else:
            number[index] = builder.branch(children, node.nuclearity, node.relations, node.confidence, node.added)
    return builder.build(*renumber_links(tree.secondary_edges, tree.signals, number))


def _is_join(node: Node) -> bool:
    return node.added is Added.JOIN or node.relations[0] == JOIN_RELATION
