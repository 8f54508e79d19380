"""The two-channel diagram that the adversary sees, for the terminal or as SVG."""

from html import escape

import numpy as np
from numpy.typing import NDArray

from rsttree.core.binarize import binarize
from rsttree.core.diagram import BACKGROUND, LEAF, Splits, diagram, label_set
from rsttree.core.forest import join_forest
from rsttree.core.tree import Tree
from rsttree.errors import RstError
from rsttree.render.text import ems, printable

MOST_EDUS = 2000  # the diagram can have as many rows as columns
_TITLES = "ST: 0 a split, -1 a leaf, blank -2", "NR: a label's number, -1 a leaf, blank 0"
_CELL, _MARGIN = 20, 12


def draw_channels_terminal(tree: Tree) -> str:
    image, legend = _channels(tree)
    width = max(len(str(len(legend))), 2)
    lines = []
    for title, channel, background in zip(_TITLES, image.tolist(), BACKGROUND, strict=True):
        rows = [" ".join(f"{'·' if cell == background else cell:>{width}}" for cell in row) for row in channel]
        lines += [title.replace("blank", "· for"), *rows, ""]
    return "\n".join(lines + legend).rstrip() + "\n"


def draw_channels_svg(tree: Tree) -> str:
    image, legend = _channels(tree)
    _, rows, columns = image.shape
    parts, top = [], _MARGIN
    for title, channel, background in zip(_TITLES, image, BACKGROUND, strict=True):
        parts.append(_label(title, top))
        top += _CELL
        parts.append(
            f'<rect x="{_MARGIN}" y="{top}" width="{columns * _CELL}" height="{rows * _CELL}" fill="#f1f1f1"/>'
        )
        for row, column in np.argwhere(channel != background).tolist():
            value, x, y = channel[row, column], _MARGIN + column * _CELL, top + row * _CELL
            fill = "#bcd9ee" if value == LEAF else "#f6c49b"
            parts.append(f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}" fill="{fill}"/>')
            parts.append(f'<text x="{x + _CELL // 2}" y="{y + 14}" text-anchor="middle">{value}</text>')
        top += rows * _CELL + _MARGIN
    parts += [_label(line, top + number * _CELL) for number, line in enumerate(legend)]
    width = 2 * _MARGIN + max(columns * _CELL, *(round(12 * ems(line)) for line in (*_TITLES, *legend)))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top + len(legend) * _CELL + _MARGIN}" '
        'font-size="12" font-family="Helvetica, Arial, sans-serif">'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(parts)}</svg>\n'
    )


def _label(text: str, top: int) -> str:
    return f'<text x="{_MARGIN}" y="{top + 13}">{escape(text)}</text>'


def _channels(tree: Tree) -> tuple[NDArray[np.int64], list[str]]:
    """The diagram of the binarised tree, and what its label numbers stand for."""
    if len(tree.document.edus) > MOST_EDUS:
        raise RstError(f"the two-channel diagram is drawn for at most {MOST_EDUS:,} EDUs; leave out --diagram")
    tree = binarize(join_forest(tree))
    labels = label_set([tree])
    legend = [f"{number} = {printable(label)}" for number, label in enumerate(labels, 1)]
    return diagram(Splits.of(tree, labels)).astype(np.int64), legend
