"""Text as a model reads it: free of markup and of accidents of typing, with a way back to the user's offsets."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rsttree.core.characters import PENN_BRACKETS
from rsttree.core.layout import BULLET, HEADING

Replacement = str | Callable[[re.Match[str]], str]

_SPELLINGS = {
    **dict.fromkeys(["“", "”", "„", "``", "''"], '"'),
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("‐‑", "-"),
    **{"…": "...", "--": "—", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff"},
    **PENN_BRACKETS,
}
_UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
UNSPACED_SCRIPT = re.compile(f"[{_UNSPACED}]")

# A rule replaces its pattern's groups, or the whole match if the pattern has none.
_RULES: list[tuple[str, Replacement]] = [
    (r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff]+", ""),
    (r"[\ud800-\udfff]", "\ufffd"),
    (r".[\u0300-\u036f]+", lambda match: unicodedata.normalize("NFC", match[0])),
    (r"(?<![^\n\r])[ \t]*+(?:[-=*_] *+){3,}+(?![^\n\r])", ""),
    (rf"(?<![^\n\r])[ \t]*+(?:(?:> ?)++(?:{HEADING}|{BULLET})?|{HEADING}|{BULLET})", ""),
    (r"\s{2,}|[^\S ]", " "),
    (r"(!?\[)[^\[\]]{1,300}(\]\([^() ]{1,2000}\))", ""),
    (r"(?<![\w*`])(\*{1,3}|_{1,3}|`)[^ *_`](?:[^*_`]{0,1000}[^ *_`])?(\1)(?![\w*`])", ""),
    ("|".join(map(re.escape, _SPELLINGS)), lambda match: _SPELLINGS[match[0]]),
    (rf"(?<=[{_UNSPACED}]) | (?=[{_UNSPACED}])", ""),
]
_DETOKENISING = [
    r'(?<![^ ])"( )[^"]{1,2000}( )"(?![^ ])',
    r"(?<=\w)( )[-/]( )(?=\w)",
    r"(?i) (?=[,;:!?)\]}%]|\.(?![\w.])|(?:n't|'s|'re|'ve|'ll|'d|'m)\b)|(?<=[(\[{$£]) ",
    r"(?i)\b(?:gon|wan)( )na\b",
]
_LOOSE_STOP = re.compile(r"\w [,.](?!\S)")
_TIGHT_STOP = re.compile(r"\w[,.](?!\S)")


@dataclass(frozen=True)
class Reading:
    text: str
    offsets: NDArray[np.int64]
    """Where each character, and the end, lies in the user's text."""

    def replace(self, pattern: str, replacement: Replacement) -> "Reading":
        texts, offsets, position = [], [], 0
        for match in re.finditer(pattern, self.text):
            new = replacement if isinstance(replacement, str) else replacement(match)
            for group in range(1, match.re.groups + 1) or [0]:
                start, end = match.span(group)
                texts += [self.text[position:start], new]
                offsets += [self.offsets[position:start], self.offsets[start : start + 1].repeat(len(new))]
                position = end
        if not texts:
            return self
        return Reading("".join(texts) + self.text[position:], np.concatenate([*offsets, self.offsets[position:]]))


def read_plainly(text: str) -> Reading:
    """Single-spaced text with straight quotes and composed accents, less Markdown and a tokeniser's spaces."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    reading = Reading(text[start:end], np.arange(start, end + 1))
    for pattern, replacement in _RULES:
        reading = reading.replace(pattern, replacement)
    if len(_LOOSE_STOP.findall(reading.text)) > len(_TIGHT_STOP.findall(reading.text)):
        for pattern in _DETOKENISING:
            reading = reading.replace(pattern, "")
    return reading


def with_markup(text: str, previous: int, start: int) -> int:
    """Where to cut before the word or piece at `start`, so that unread marks such as `**` stay with what they open."""
    words = text[previous : start + 1].split()
    return start + 1 - len(words[-1]) if len(words) > 1 else start
