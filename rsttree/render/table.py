"""Tables of figures, as aligned text or as Markdown."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from rsttree.render.text import printable

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


class Table(NamedTuple):
    """The first column holds names and the others figures. A row of one cell is a heading for the rows below it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def as_text(self) -> str:
        rows = [[printable(cell) for cell in row] for row in (self.header, *self.rows)]
        full = [row for row in rows if len(row) > 1]
        widths = [max(map(cell_len, column)) for column in zip(*full, strict=True)]
        lines = []
        for row in rows:
            gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=False)]
            cells = [row[0] + gaps[0], *(gap + cell for cell, gap in zip(row[1:], gaps[1:], strict=True))]
            lines.append("  ".join(cells).rstrip() if len(row) > 1 else f"\n{row[0]}")
        return "\n".join(lines)

    def as_markdown(self) -> str:
        blank = [""] * (len(self.header) - 1)
        header, *rows = ([escape_markdown(cell) for cell in row] for row in (self.header, *self.rows))
        rows = [row if len(row) > 1 else [f"**{row[0]}**", *blank] for row in rows]
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---", *("---:" for _ in blank)], *rows))


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text))
