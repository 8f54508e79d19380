"""What Jupyter shows for a tree."""

from html import escape

from rsttree.core.tree import Tree
from rsttree.render.html import draw_html
from rsttree.render.svg import draw_svg

_DIAGRAM_EDUS = 8  # a wider diagram would be shrunk until it could not be read
_ROW, _TOOLS, _TALLEST = 30, 180, 640


def notebook_bundle(tree: Tree) -> dict[str, str]:
    """The diagram for a small tree. For a large one, the page, in a frame that keeps it apart from the notebook."""
    count = len(tree.document.edus)
    if count <= _DIAGRAM_EDUS:
        return {"image/svg+xml": draw_svg(tree)}
    style = f"width:100%;height:{min(_TOOLS + _ROW * count, _TALLEST)}px;border:0;resize:vertical"
    page = escape(draw_html(tree))
    return {"text/html": f'<iframe title="RST tree" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'}
