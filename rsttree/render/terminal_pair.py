"""Two trees in the terminal, abreast where there is room, with their differences marked."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import get_args

from rich.cells import set_cell_size

from rsttree.render.differences import Compared, Kind
from rsttree.render.terminal import draw_nodes, usable_width
from rsttree.render.text import printable, wrap

_ABREAST = 110  # narrower terminals get one tree after the other
_GAP = "  "
_RED, _PLAIN = "\x1b[31m", "\x1b[0m"


def draw_terminal_pair(
    pair: Sequence[Compared], titles: Sequence[str], width: int | None = None, color: bool = False
) -> str:
    """`≠` marks each node that the other tree lacks or labels otherwise, and brackets say what that tree has."""
    width = usable_width(width)
    abreast = width >= _ABREAST
    column = (width - len(_GAP)) // 2 if abreast else width
    left, right = (_blocks(side, title, column, color) for side, title in zip(pair, titles, strict=True))
    if abreast:
        lines = [
            _GAP.join(cells)
            for block in sorted({*left, *right})
            for cells in zip_longest(left.get(block, []), right.get(block, []), fillvalue=" " * column)
        ]
    else:
        lines = [line for block in (*left.values(), [""], *right.values()) for line in block]
    return "\n".join(line.rstrip() for line in lines)


def _blocks(side: Compared, title: str, width: int, color: bool) -> dict[int, list[str]]:
    """Lines of exactly `width` cells, by block of text. The heading is block -1."""
    heading = [*wrap(printable(f"{title}: {_summary(side)}"), width), "─" * width]
    blocks, block = {-1: [set_cell_size(line, width) for line in heading]}, 0
    notes = {number: difference.note for number, difference in side.differences.items()}
    for entry, lines in draw_nodes(side.tree, width - 2, notes):
        block = max(block, side.blocks[entry.node.start])  # a forest may go back for the EDUs that a tree jumped over
        differs = entry.number in side.differences
        first = next(line for line in lines if line)
        for line in lines:
            cells = set_cell_size(("≠ " if differs and line is first else "  ") + line, width)
            blocks.setdefault(block, []).append(_RED + cells + _PLAIN if differs and color else cells)
    return blocks


def _summary(side: Compared) -> str:
    counts = Counter(difference.kind for difference in side.differences.values())
    kinds = ", ".join(f"{counts[kind]} in {kind}" for kind in get_args(Kind) if counts[kind])
    return f"{counts.total()} of {len(side.tree.nodes)} nodes differ ({kinds})" if counts else "no differences"
