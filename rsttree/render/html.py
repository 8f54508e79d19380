"""A self-contained page on which a tree, or two abreast, can be folded and explored.

Users' text reaches the page only as JSON and through escaping templates, and the script shows it only as text.
"""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rsttree.core.tree import Tree
from rsttree.render.outline import secondary_notes, stacked_heights
from rsttree.render.text import ems, printable

if TYPE_CHECKING:
    from rsttree.render.differences import Compared


def draw_html(tree: Tree) -> str:
    """A complete HTML document for a tree or forest."""
    return _page(tree.document.name, [tree_data(tree)])


def draw_html_pair(pair: Sequence["Compared"], titles: Sequence[str]) -> str:
    """The same for two trees, with their differences marked."""
    sides = [
        {"title": printable(title), **tree_data(side.tree), **comparison_data(side)}
        for side, title in zip(pair, titles, strict=True)
    ]
    return _page(" against ".join(titles), sides)


def tree_data(tree: Tree) -> dict[str, Any]:
    """A tree as the script reads it."""
    relations = {relation: printable(relation) for node in tree.branches for relation in node.relations}
    openers = set(tree.document.paragraph_starts)
    return {
        "edus": [printable(edu) for edu in tree.edus],
        "paragraphs": [number for number, edu in enumerate(tree.document.edus) if number and edu.start in openers],
        "branches": [
            (node.children, node.nuclearity, [relations[name] for name in node.relations], _percent(node.confidence))
            for node in tree.branches
        ],
        "heights": stacked_heights(tree, lambda _: 1),
        "notes": secondary_notes(tree),
        "labelEms": round(max(map(ems, relations.values()), default=0), 1),
    }


def comparison_data(side: "Compared") -> dict[str, Any]:
    return {"differences": side.differences, "blocks": side.blocks}


@cache
def templates() -> Environment:
    """Templates by their path in the package, all of them escaping."""
    environment = Environment(
        loader=PackageLoader("rsttree", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def _page(title: str, sides: list[dict[str, Any]]) -> str:
    return templates().get_template("render/templates/tree.html").render(title=printable(title), sides=sides)


def _percent(confidence: float | None) -> int | None:
    return None if confidence is None else int(100 * confidence + 1e-9)
