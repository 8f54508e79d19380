"""Comparing texts that differ only in how they were tokenised, escaped or saved."""

import re
import unicodedata
from collections.abc import Callable

from rsttree.errors import RstError

PENN_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES = PENN_BRACKETS | {"&amp;": "&"}
_ESCAPE = re.compile("|".join(_ESCAPES))
_CHARACTERS_A_SLIP = 2000
_CONTEXT = 20


def unescape(text: str) -> str:
    """The text without the escapes that treebank tools leave in it: Penn Treebank brackets and `&amp;`."""
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], text)


def squeeze(text: str) -> str:
    """The characters that positions are counted over: no whitespace, no escapes, and one spelling of each accent."""
    return unicodedata.normalize("NFC", unescape("".join(text.replace("\ufeff", "").split())))


def match_texts(first: str, second: str, explain: Callable[[str], str]) -> list[str]:
    """Check that two squeezed texts are one text, and describe the slips of spelling between them.

    A slip is one letter in place of another, with no other nearby, so it moves no position. A treebank's layers can
    have a few, where a typo was corrected in only one. Anything more raises an error, worded by `explain`.
    """
    if first == second:
        return []
    places = [index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b]
    slips: list[int] = []
    for place in places:
        apart = first[place + 1 : place + _CONTEXT] == second[place + 1 : place + _CONTEXT]
        letters = first[place].isalpha() and second[place].isalpha()
        if not (apart and letters and len(slips) < len(first) // _CHARACTERS_A_SLIP):
            raise RstError(explain(_contrast(first, second, place)))
        slips.append(place)
    if len(first) != len(second):
        raise RstError(explain(_contrast(first, second, min(len(first), len(second)))))
    return [_contrast(first, second, place) for place in slips]


def _contrast(first: str, second: str, place: int) -> str:
    around = slice(max(place - _CONTEXT, 0), place + _CONTEXT)
    return f"{first[around]!r} against {second[around]!r}"
