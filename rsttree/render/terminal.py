"""The tree as lines of text: branches and labels on the left, the EDUs in a column on the right."""

import shutil
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size

from rsttree.core.tree import Tree
from rsttree.render.outline import Entry, outline
from rsttree.render.text import printable, wrap

_NARROWEST = 36


def draw_terminal(tree: Tree, width: int | None = None) -> str:
    """Draw a tree or forest in `width` columns, by default the terminal's. There is no final newline."""
    width = max(width or shutil.get_terminal_size((100, 24)).columns, _NARROWEST)
    entries, edus = outline(tree), tree.edus
    branches = _branches(entries, width // 4)
    digits = len(str(len(edus)))
    heads = [branch + _label(entry) for entry, (branch, _) in zip(entries, branches, strict=True)]
    widest = max(cell_len(head) for entry, head in zip(entries, heads, strict=True) if not entry.node.children)
    column = max(min(widest + 2, width * 9 // 20), *(len(below) for _, below in branches))
    lines: list[str] = []
    for entry, (branch, below) in zip(entries, branches, strict=True):
        if lines and entry.parent is None:
            lines.append("")
        left = _hang(branch, below, wrap(_label(entry), width - len(branch)))
        if entry.node.children:
            lines += left
            continue
        text = wrap(printable(edus[entry.number]), width - column - digits - 2)
        right = _hang(f"{entry.edus:>{digits}}  ", " " * (digits + 2), text)
        if len(left) > 1 or cell_len(left[0]) >= column:  # no room beside the label
            lines += left
            left = []
        lines += [set_cell_size(a, column) + b for a, b in zip_longest(left, right, fillvalue=below)]
    return "\n".join(line.rstrip() for line in lines)


def _label(entry: Entry) -> str:
    edus = f"({entry.edus})" if entry.node.children else ""
    return " ".join(filter(None, [entry.role + entry.arrow, entry.relation, edus]))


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
