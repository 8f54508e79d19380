"""The classic RST diagram: text along the bottom, span bars, arcs from satellite to nucleus, multinuclear fans.

It carries its own background and uses attributes, not a style sheet, so it looks the same in any page or editor.
"""

from collections.abc import Iterator
from html import escape

from rsttree.core.tree import Node, Tree
from rsttree.render.diagram import LABEL_SIZE, NESTING, TEXT_SIZE, Diagram, fan_label, lay_out
from rsttree.render.outline import edu_range
from rsttree.render.text import is_right_to_left, printable

_INK, _GREY, _BARS, _ARCS, _FANS = "#1f2328", "#656d76", "#424a53", "#b4460f", "#0b62c4"
_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_MARGIN = 14
_LINE = 17  # from one line of text to the next
_NUMBER = 19  # the room under a bar for its EDU numbers
_ARC, _FAN = 19, 21  # their heights


def draw_svg(tree: Tree) -> str:
    """A complete SVG document for a tree or forest."""
    diagram = lay_out(tree)
    top = max(diagram.heights) + _MARGIN + 4
    text_lines = max(len(lines) + len(notes) for lines, notes in zip(diagram.lines, diagram.notes, strict=True))
    width, height = diagram.edges[-1] + 2 * _MARGIN, top + _NUMBER + text_lines * _LINE + _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        f' font-family="{_FONTS}" font-size="{LABEL_SIZE}" text-anchor="middle">',
        f"<title>{escape(printable(tree.document.name)) or 'RST tree'}</title>",
        f'<rect x=".5" y=".5" width="{width - 1}" height="{height - 1}" rx="8" fill="#fff" stroke="#d0d7de"/>',
        f'<g transform="translate({_MARGIN} {top})" fill="none" stroke-width="1.3" stroke-linecap="round">',
    ]
    for number, node in enumerate(tree.nodes):
        parts += _bar(diagram, number, node)
        draw = _edu if not node.children else _fan if node.is_multinuclear else _arcs
        parts += draw(diagram, number, node)
    return "\n".join([*parts, "</g>", "</svg>", ""])


def _bar(diagram: Diagram, number: int, node: Node) -> Iterator[str]:
    y = -diagram.heights[number]
    yield _path(f"M{diagram.edges[node.start] + 6} {y}H{diagram.edges[node.end] - 6}", _BARS, ' stroke-width="2"')
    yield _text(edu_range(node), diagram.anchors[number], y + 14, _GREY, ' font-size="11"')


def _edu(diagram: Diagram, number: int, node: Node) -> Iterator[str]:
    """The text, with a dotted line down to it from a bar that sits higher up."""
    x, lines = diagram.anchors[number], diagram.lines[number]
    if height := diagram.heights[number]:
        yield _path(f"M{x:.1f} {_NUMBER - height}V{_NUMBER - 4}", _GREY, ' stroke-dasharray=".1 4"')
    direction = ' direction="rtl"' if is_right_to_left(" ".join(lines)) else ""
    yield f'<g class="edu" font-size="{TEXT_SIZE}"{direction}>'
    for row, line in enumerate(lines):
        yield _text(line, x, _NUMBER + 13 + row * _LINE, _INK)
    yield "</g>"
    for row, line in enumerate(diagram.notes[number], len(lines)):
        yield _text(line, x, _NUMBER + 13 + row * _LINE, _GREY, ' font-style="italic"')


def _fan(diagram: Diagram, number: int, node: Node) -> Iterator[str]:
    x, floor = diagram.anchors[number], -diagram.floors[number]
    top, apex = _NUMBER - diagram.heights[number], floor - _FAN
    if top < apex - 22:
        yield _path(f"M{x:.1f} {top}V{apex - 18}", _FANS)
    yield _text(fan_label(node), x, apex - 6, _FANS, ' class="relation"')
    yield _path("".join(f"M{x:.1f} {apex}L{diagram.anchors[child]:.1f} {floor - 1}" for child in node.children), _FANS)


def _arcs(diagram: Diagram, number: int, node: Node) -> Iterator[str]:
    """The stem down to the nucleus, and an arc to it from each satellite, passing over those that are nearer."""
    x, floor = diagram.anchors[number], -diagram.floors[number] - 1
    yield _path(f"M{x:.1f} {_NUMBER - diagram.heights[number]}V{floor}", _BARS)
    core = node.nuclearity.index("N")
    for place, child in enumerate(node.children):
        if place == core:
            continue
        inwards, nested = 1 if place < core else -1, abs(place - core) - 1
        start, end, top = diagram.anchors[child], x - 7 * inwards, floor - _ARC - NESTING * nested
        bend = inwards * min(abs(end - start) / 2, 14 if nested else 50)
        yield _path(
            f"M{start:.1f} {floor}Q{start:.1f} {top} {start + bend:.1f} {top}"
            f"H{end - bend:.1f}Q{end:.1f} {top} {end:.1f} {floor - 6}",
            _ARCS,
        )
        yield f'<path d="M{end:.1f} {floor}l-3.5 -8h7z" fill="{_ARCS}"/>'
        middle = (start + diagram.anchors[node.children[place + inwards]]) / 2
        yield _text(printable(node.relations[place]), middle, top - 5, _ARCS, ' class="relation"')


def _path(steps: str, color: str, attributes: str = "") -> str:
    return f'<path d="{steps}" stroke="{color}"{attributes}/>'


def _text(text: str, x: float, y: int, color: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" fill="{color}"{attributes}>{escape(text)}</text>'
