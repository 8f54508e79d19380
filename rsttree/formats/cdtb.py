"""The Soochow Chinese Discourse Treebank's XML, in its nested and stand-off layouts. Each paragraph has its own tree.

`cdtb` reads a file as one forest. `cdtb-paragraphs` reads each paragraph as a document, as the treebank is scored.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from lxml import etree

from rsttree.core.document import Document
from rsttree.core.tree import Tree, TreeBuilder
from rsttree.errors import RstError, log
from rsttree.formats import xml

_CENTERS = {"1": "LEFT", "2": "RIGHT", "3": "ALL"}
_RANGE = re.compile(r"(\d+)\D+?(\d+)")
_UNLABELLED = "unknown"


class _Relation(NamedTuple):
    line: object
    starts: list[int]  # where each child begins in the paragraph's text
    end: int
    nuclear: str
    name: str


class _Paragraph(NamedTuple):
    text: str
    edu_starts: list[int]
    sentence_starts: list[int]
    relations: list[_Relation]


def loads(text: str, source: str) -> list[Tree]:
    return [_forest(_paragraphs(text, source), source)]


def loads_paragraphs(text: str, source: str) -> list[Tree]:
    """The paragraphs that have a tree."""
    return [_forest([paragraph], source) for paragraph in _paragraphs(text, source) if paragraph.relations]


def _paragraphs(text: str, source: str) -> list[_Paragraph]:
    elements = xml.parse(text, source, "DOC").iter("HEADLINE", "PARAGRAPH", "P")
    paragraphs = [_stand_off(element) if element.tag == "P" else _nested(element) for element in elements]
    return [paragraph for paragraph in paragraphs if paragraph.text.strip()]


def _nested(paragraph: xml.Element) -> _Paragraph:
    """Text outside any EDU stays with the EDU before it."""
    text, edus, sentences, relations = "", [], [], []
    children: list[list[int]] = [[]]
    for event, element in etree.iterwalk(paragraph, events=("start", "end")):
        if event == "start":
            if element.tag == "RELATION":
                children.append([])
            elif element.tag == "SENTENCE":
                sentences.append(len(text))
            elif element.tag == "EDU" and xml.text_of(element).strip():
                edus.append(len(text))
                children[-1].append(len(text))
            text += _unindented(element.text)
            continue
        if element.tag == "RELATION" and (starts := children.pop()):
            nuclear, fine, coarse = xml.attributes(element, "NUCLEAR", "TYPE", "CTYPE")
            relations.append(_Relation(element.sourceline, starts, edus[-1] + 1, nuclear.upper(), fine or coarse))
            children[-1].append(starts[0])
        text += "" if element is paragraph else _unindented(element.tail)
    return _Paragraph(text, edus, sentences, relations)


def _unindented(text: str | None) -> str:
    return re.sub(r"\s*\n\s*", "", text or "")


def _stand_off(paragraph: xml.Element) -> _Paragraph:
    """Each field is an attribute or a child element."""
    raw = paragraph.find(".//RAW")
    if raw is None:
        raise RstError(f"line {paragraph.sourceline}: <P> has no <RAW>; give it its text")
    sentences = (_field(raw, "Sentence") or xml.text_of(raw).strip()).split("|")
    text = "".join(sentences)
    edus = _ranges(raw if _field(raw, "EduPosition") else paragraph, "EduPosition", text)
    relations = []
    for element in paragraph.iter("R"):
        if ranges := _ranges(element, "SentencePosition", text):
            nuclear, name = _CENTERS.get(_field(element, "Center"), ""), _field(element, "RelationType")
            relations.append(
                _Relation(element.sourceline, [start for start, _ in ranges], ranges[-1][1], nuclear, name)
            )
    relations.sort(key=lambda relation: relation.end - relation.starts[0])
    cuts = [start for start, _ in edus] + [start for relation in relations for start in relation.starts]
    return _Paragraph(text, cuts, [0, *accumulate(map(len, sentences[:-1]))], relations)


def _field(element: xml.Element, name: str) -> str:
    return element.get(name) or (element.findtext(name) or "").strip()


def _ranges(element: xml.Element, name: str, text: str) -> list[tuple[int, int]]:
    ranges = [(int(first) - 1, int(last)) for first, last in _RANGE.findall(_field(element, name))]
    if not all(0 <= start < min(end, len(text)) for start, end in ranges):
        raise RstError(f"line {element.sourceline}: {name} points outside the paragraph's text; correct it")
    return ranges


def _forest(paragraphs: Sequence[_Paragraph], source: str) -> Tree:
    texts = [paragraph.text for paragraph in paragraphs]
    offsets = [0, *accumulate(len(text) + 2 for text in texts[:-1])]
    whole = Document("\n\n".join(texts))

    def cut(starts: Sequence[list[int]]) -> Document:
        return whole.cut_at(
            at + start for at, own in zip(offsets, starts, strict=True) for start in [0, *sorted(set(own))[1:]]
        )

    sentences, blocks = cut([paragraph.sentence_starts for paragraph in paragraphs]), cut([[]] * len(paragraphs))
    edus = cut([paragraph.edu_starts for paragraph in paragraphs]).edus
    builder = TreeBuilder(Document(whole.text, edus, _starts(sentences), _starts(blocks)))
    tops = {edu: edu for edu in range(len(edus))}  # the nodes without a parent so far, by their first EDU
    for offset, paragraph in zip(offsets, paragraphs, strict=True):
        for relation in paragraph.relations:
            if len(relation.starts) > 1:
                firsts = [bisect_right(edus, offset + start, key=lambda edu: edu.end) for start in relation.starts]
                tops[firsts[0]] = _add(builder, [tops.pop(first, -1) for first in firsts], relation, source)
    return builder.build()


def _starts(document: Document) -> tuple[int, ...]:
    return tuple(start for start, _ in document.edus)


def _add(builder: TreeBuilder, children: list[int], relation: _Relation, source: str) -> int:
    if -1 in children or any(builder.nodes[a].end > builder.nodes[b].start for a, b in pairwise(children)):
        raise RstError(f"line {relation.line}: the parts of this relation cross those of another; correct their ranges")
    satellites = "S" * (len(children) - 1)
    nuclearity = {"LEFT": "N" + satellites, "RIGHT": satellites + "N"}.get(relation.nuclear, "N" * len(children))
    if relation.nuclear not in _CENTERS.values():
        log.warning("%s: line %s: a relation with no nuclearity is read as multinuclear", source, relation.line)
    if not relation.name:
        log.warning("%s: line %s: a relation with no type is read as %r", source, relation.line, _UNLABELLED)
    return builder.branch(children, nuclearity, relation.name or _UNLABELLED)
