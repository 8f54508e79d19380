"""Users' text made safe to show, and broken into lines in any script."""

import re
from collections.abc import Callable

from rich.cells import cell_len, chop_cells

_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_UNSPACED = "\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # a line may end after any of these
_OPENERS, _CLOSERS = "“‘（《〈「『【", "，。、；：！？”’）》〉」』】…,.;:!?)"
_WORD = re.compile(f"(?:[{_OPENERS}]*(?:[{_UNSPACED}][{_CLOSERS}]*|[^ {_UNSPACED}]+?(?=[ {_OPENERS}{_UNSPACED}]|$))) ?")


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal would obey or that XML cannot hold."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(_DIRECTION_CONTROLS.sub("", text).split()))


def wrap(text: str, width: float, measure: Callable[[str], float] = cell_len) -> list[str]:
    """Printable text as one or more lines, none wider than `width`, which has room for any one character."""
    if measure(text) <= width:
        return [text]
    lines = [""]
    for word in _WORD.findall(text):
        for piece in [word] if measure(word.rstrip()) <= width else chop_cells(word, 2):
            if lines[-1] and measure((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]
