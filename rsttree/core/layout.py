"""Where the paragraphs of plain text begin, however it was typed, wrapped or marked up."""

import re
from itertools import pairwise
from typing import NamedTuple

from rsttree.core.document import Document

BULLET = r"[-*+•◦▪‣·]\s+"
HEADING = r"#{1,6}\s+"
_ITEM = re.compile(rf"{BULLET}|\d{{1,3}}[.)]\s+")
_HEADING = re.compile(HEADING)
_RULE = re.compile(r"(?:[-=*_] *){3,}")
_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]*(?:\r\n|[\n\r\v\f\x85\u2028\u2029]|\Z)")
_SENTENCE_GAP = re.compile(r"""(?<![.!?…])[.!?…]+["'”’)\]]*\s+(?=["'“‘(\[]*([^\W_]))|[。！？]+[”’」』）]*\s*""")
_CLOSED = re.compile(r"""[.!?…:。！？：]["'”’)\]」』）*_]*(?: ?\[\d+\])*\Z""")
_WIDEST_WRAP = 135
_NARROWEST_WRAP = 25


class _Line(NamedTuple):
    start: int
    text: str
    width: int
    after_blank: bool


def plain_document(text: str, name: str = "") -> Document:
    """An unsegmented document with the paragraphs that its layout shows."""
    return Document(text, paragraph_starts=paragraph_starts(text), name=name)


def paragraph_starts(text: str) -> tuple[int, ...]:
    """Blank lines, headings and list items open paragraphs. So do line ends, where paragraphs are typed one a line."""
    lines = _lines(text)
    breaks = [(above, below) for above, below in pairwise(lines) if not below.after_blank]
    width = _wrap_width(breaks)
    one_a_line = len(breaks) == len(lines) - 1 or _mostly_whole_paragraphs([above for above, _ in breaks])
    starts = [line.start for line in lines[:1]]
    in_list = bool(lines and _ITEM.match(lines[0].text))
    for above, below in pairwise(lines):
        if _RULE.fullmatch(below.text):
            continue  # an underline or a divider stays with the text above it
        wrapped = width is not None and _is_full(above, below, width)
        item = _ITEM.match(below.text) and (not wrapped or _CLOSED.search(above.text) or in_list)
        heading = _HEADING.match(above.text) or _HEADING.match(below.text) or _RULE.fullmatch(above.text)
        if below.after_blank or heading or item or (one_a_line and not wrapped):
            starts.append(below.start)
            in_list = bool(_ITEM.match(below.text))
    return tuple(starts)


def likely_sentence_starts(text: str) -> list[int]:
    """Offsets after sentence-final punctuation: a rough guide, for when no model or annotation says better."""
    return [gap.end() for gap in _SENTENCE_GAP.finditer(text) if gap.end() < len(text) and not (gap[1] or "").islower()]


def _lines(text: str) -> list[_Line]:
    lines, after_blank = [], False
    for match in _LINE.finditer(text):
        line = match[0].rstrip()
        if content := line.lstrip():
            lines.append(_Line(match.start() + len(line) - len(content), content, len(line), after_blank))
        after_blank = not content
    return lines


def _wrap_width(breaks: list[tuple[_Line, _Line]]) -> int | None:
    """The width of hard-wrapped text, in which many lines run up to one margin and stop in mid-sentence."""
    lines = [above for above, _ in breaks] + [last for _, last in breaks[-1:] if last.width > _WIDEST_WRAP]
    widths = sorted(line.width for line in lines if " " in line.text or not line.text.isascii())
    if not widths:
        return None
    width = widths[len(widths) * 9 // 10]
    full = [above for above, below in breaks if _is_full(above, below, width)]
    unfinished = sum(not _CLOSED.search(line.text) for line in full)
    return width if _NARROWEST_WRAP <= width <= _WIDEST_WRAP and 2 * unfinished > len(full) else None


def _is_full(above: _Line, below: _Line, width: int) -> bool:
    """Whether the next word had no room on the line. Where the sentence plainly goes on, the margin may be ragged."""
    goes_on = below.text[0].islower() and not _CLOSED.search(above.text)
    return above.width + 1 + len(below.text.split(maxsplit=1)[0]) > width * (0.5 if goes_on else 0.97)


def _mostly_whole_paragraphs(lines: list[_Line]) -> bool:
    return 3 * sum(line.width > _WIDEST_WRAP and bool(likely_sentence_starts(line.text)) for line in lines) > len(lines)
