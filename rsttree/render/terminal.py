"""The tree as lines of text: branches and labels on the left, the EDUs in a column on the right."""

import shutil
from collections.abc import Iterator, Mapping
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size

from rsttree.core.tree import Tree
from rsttree.render.outline import Entry, outline, secondary_notes
from rsttree.render.text import printable, wrap

_NARROWEST = 38


def draw_terminal(tree: Tree, width: int | None = None) -> str:
    """Draw a tree or forest in `width` columns, by default the terminal's. There is no final newline."""
    return "\n".join(line.rstrip() for _, lines in draw_nodes(tree, usable_width(width), {}) for line in lines)


def usable_width(width: int | None) -> int:
    return max(width or shutil.get_terminal_size((100, 24)).columns, _NARROWEST)


def draw_nodes(tree: Tree, width: int, remarks: Mapping[int, str]) -> Iterator[tuple[Entry, list[str]]]:
    """Each node with its lines. `remarks` go in brackets after the labels of the nodes that they name."""
    entries, edus, notes = outline(tree), tree.edus, secondary_notes(tree)
    rows = list(zip(entries, _branches(entries, width // 4), strict=True))
    widest = max(cell_len(branch + _label(entry)) for entry, (branch, _) in rows if not entry.node.children)
    column = max(min(widest + 2, width * 9 // 20), *(len(below) for _, (_, below) in rows))
    digits = len(str(len(edus)))
    for entry, (branch, below) in rows:
        label = _label(entry, remarks.get(entry.number, ""), *notes.get(entry.number, ()))
        lines = _hang(branch, below, wrap(label, width - len(branch)))
        if not entry.node.children:
            text = wrap(printable(edus[entry.number]), width - column - digits - 2)
            right = _hang(f"{entry.edus:>{digits}}  ", " " * (digits + 2), text)
            above, left = ([], lines) if len(lines) == 1 and cell_len(lines[0]) < column else (lines, [])
            lines = above + [set_cell_size(a, column) + b for a, b in zip_longest(left, right, fillvalue=below)]
        yield entry, ["", *lines] if entry.parent is None and entry is not entries[0] else lines


def _label(entry: Entry, *notes: str) -> str:
    edus = f"({entry.edus})" if entry.node.children else ""
    parts = [entry.role + entry.arrow, entry.relation, edus, *(f"[{note}]" for note in notes if note)]
    return " ".join(filter(None, parts))


def _hang(first: str, others: str, lines: list[str]) -> list[str]:
    return [(others if index else first) + line for index, line in enumerate(lines)]


def _branches(entries: list[Entry], room: int) -> list[tuple[str, str]]:
    """For each node, the lines that lead to its label and those that pass below it.

    A tree too deep for `room` loses its outer levels, half a roomful at a time, and a number says how many.
    """
    deepest = max(entry.depth for entry in entries)
    step = 2 if 2 * deepest <= room else 1
    goes_on: list[bool] = []  # at each level, whether a sister is still to come
    branches = []
    for entry in entries:
        if entry.parent is None:
            branches.append(("╭ ", "│ ") if entry.node.children else ("• ", "  "))
            continue
        goes_on[entry.depth - 1 :] = [not entry.is_last]
        hidden = 0 if entry.depth <= room else (entry.depth - room - 1) // (room // 2) * (room // 2) + room // 2
        rails = [("│" if more else " ").ljust(step) for more in goes_on[hidden:]]
        if hidden:
            rails.insert(0, f"+{hidden}")
        corner = ("╰" if entry.is_last else "├").ljust(step, "─")
        tip, stem = ("┬ ", "│ ") if entry.node.children else ("─ ", "  ")
        branches.append(("".join(rails[:-1]) + corner + tip, "".join(rails) + stem))
    return branches
