"""Users' text made safe to show, and broken into lines in any script."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

from rich.cells import cell_len, chop_cells

_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_UNSPACED = "\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # a line may end after any of these
_OPENERS, _CLOSERS = "“‘（《〈「『【", "，。、；：！？”’）》〉」』】…,.;:!?)"
_WORD = re.compile(f"(?:[{_OPENERS}]*(?:[{_UNSPACED}][{_CLOSERS}]*|[^ {_UNSPACED}]+?(?=[ {_OPENERS}{_UNSPACED}]|$))) ?")


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal would obey or that XML cannot hold."""
    if text.isprintable():
        return " ".join(text.split())
    return _UNPRINTABLE.sub("\ufffd", " ".join(_DIRECTION_CONTROLS.sub("", text).split()))


def words(text: str) -> list[str]:
    """The pieces of printable text between which a line may end."""
    return _WORD.findall(text)


def wrap(text: str, width: float, measure: Callable[[str], float] = cell_len) -> list[str]:
    """Printable text as one or more lines, none wider than `width`, which has room for any one character."""
    if measure(text) <= width:
        return [text]
    lines = [""]
    for word in words(text):
        for piece in [word] if measure(word.rstrip()) <= width else chop_cells(word, 2):
            if lines[-1] and measure((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


@lru_cache(maxsize=4096)  # most calls are for common words and labels
def ems(text: str) -> float:
    """A generous estimate of the width of sans-serif text, in font sizes."""
    return sum(map(_character_ems, text))


@cache
def _character_ems(character: str) -> float:
    cells = cell_len(character)
    if cells != 1:
        return cells * (0.65 if unicodedata.category(character) == "So" else 0.5)  # emoji; ideographs and accents
    if character in " ijlftr.,:;'!|()[]-/I":
        return 0.33
    if character in "mwMW@%мжшщыюфМЖШЩЫЮФ" or character >= "\u0900":
        return 1.0
    return 0.75 if character.isupper() else 0.58 if character.isascii() else 0.62


def is_right_to_left(text: str) -> bool:
    directions = (unicodedata.bidirectional(character) for character in text)
    return next((direction for direction in directions if direction in ("L", "R", "AL")), "L") != "L"
