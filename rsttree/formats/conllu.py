"""CoNLL-U with a mark on each EDU's first token: GUM's `Discourse=`, which holds the tree, or DISRPT's `Seg=`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote, unquote

from rsttree.core.dependency import ROOT, Dependency, from_dependencies, to_dependencies
from rsttree.core.document import Document
from rsttree.core.tree import Tree
from rsttree.errors import RstError, log
from rsttree.formats.conllu_rows import Sentence, Token, read_sentences
from rsttree.formats.edus import one_line

_DISCOURSE = re.compile(r"(?P<relation>.+?):(?P<edu>\d+)(?:->(?P<head>\d+))?(?::(?P<order>\d+))?(?P<rest>[:;].*)?")
_NO_SENTENCES = "sentences", "unknown"  # our comment for a document whose blocks are not known to be sentences


def loads(text: str, source: str) -> Iterator[Tree | Document]:
    document: list[Sentence] = []
    for sentence in read_sentences(text):
        if document and "newdoc" in sentence.comments:
            yield _item(document)
            document = []
        document.append(sentence)
    if not document:
        raise RstError("there are no token lines; CoNLL-U has a token a line, in ten columns separated by tabs")
    yield _item(document)


def _item(sentences: list[Sentence]) -> Tree | Document:
    document, tokens = _lay_out(sentences)
    openers = {offset: token for offset, token in tokens.items() if token.opens_edu}
    if not openers:
        return document
    document = document.cut_at(openers)
    if not any("discourse" in token.misc for token in openers.values()):
        return document
    arcs = [_dependency(tokens[edu.start], number) for number, edu in enumerate(document.edus, 1)]
    return from_dependencies(document, arcs)


def _lay_out(sentences: list[Sentence]) -> tuple[Document, dict[int, Token]]:
    """The unsegmented document, and its tokens by their offsets."""
    parts, tokens, sentence_starts, paragraph_starts = [], {}, [], []
    length, gap = 0, ""
    for sentence in sentences:
        opens_paragraph = "newpar" in sentence.comments and length > 0
        gap = "\n\n" if opens_paragraph else gap
        start, text = length + len(gap), sentence.text
        parts += [gap, text]
        sentence_starts.append(start)
        paragraph_starts += [start] * opens_paragraph
        tokens.update({start + offset: token for offset, token in sentence.tokens_in(text)})
        length, gap = start + len(text), sentence.tokens[-1].space_after
    comments = sentences[0].comments
    unsplit = len(sentences) == 1 and not comments.keys() & {"text", "sent_id"}  # DISRPT's .tok
    document = Document(
        "".join(parts),
        sentence_starts=tuple(sentence_starts),
        paragraph_starts=(0, *paragraph_starts) if paragraph_starts or "newpar" in comments else (),
        name=comments.get("newdoc", ""),
    )
    return replace(document, sentence_starts=()) if unsplit or _NO_SENTENCES in comments.items() else document, tokens


def _dependency(token: Token, number: int) -> Dependency:
    mark = _DISCOURSE.fullmatch(token.misc.get("discourse", ""))
    if not mark or not (mark["head"] or mark["relation"].upper() == ROOT):
        raise RstError(f"line {token.line}: EDU {number} needs a mark such as Discourse=elaboration:{number}->1:0")
    if int(mark["edu"]) != number:
        raise RstError(
            f"line {token.line}: EDU {number} of this document is numbered {mark['edu']}; "
            "restore the missing lines, or the `# newdoc` line between two documents"
        )
    if (mark["rest"] or "").strip(":_"):
        log.warning("signals and secondary edges are not read from CoNLL-U; read the rs4 or rsd files for those")
    if not int(mark["head"] or 0):
        return Dependency()
    relation, first_member = re.sub(r"_[mr]\Z", "", mark["relation"]), token.misc.get("discoursehead", "")
    multinuclear = mark["relation"].endswith("_m")
    return Dependency(
        int(mark["head"]), unquote(relation), multinuclear, int(mark["order"] or 0), unquote(first_member)
    )


def dumps(item: Tree | Document) -> str:
    """Tokens are the text between spaces and unit boundaries. The columns of syntax stay empty."""
    document = item.document if isinstance(item, Tree) else item
    marks = {edu.start: ["Seg=B-seg"] for edu in document.edus}
    if isinstance(item, Tree):
        for number, (edu, arc) in enumerate(zip(document.edus, to_dependencies(item), strict=True), 1):
            marks[edu.start][:0] = _discourse_marks(number, arc)
    name = one_line(document.name)
    lines = [f"# newdoc id = {name}" if name else "# newdoc"]
    lines += [] if document.sentence_starts else ["# {} = {}".format(*_NO_SENTENCES)]
    paragraphs = set(document.paragraph_starts)
    for number, spans in enumerate(_sentences(document), 1):
        lines += ["# newpar"] * (spans[0][0] in paragraphs)
        lines.append(f"# sent_id = {'_'.join(name.split()) or 's'}-{number}")
        lines.append(f"# text = {one_line(document.text[spans[0][0] : spans[-1][1]])}")
        for index, (start, end) in enumerate(spans, 1):
            misc = marks.get(start, ["Seg=O"]) + ["SpaceAfter=No"] * bool(document.text[end : end + 1].strip())
            lines.append("\t".join([str(index), document.text[start:end], *"_______", "|".join(misc)]))
        lines.append("")
    return "\n".join(lines) + "\n"


def _sentences(document: Document) -> Iterator[list[tuple[int, int]]]:
    """The token spans of each sentence, or of each paragraph where sentences are unknown."""
    openers = {*document.sentence_starts, *document.paragraph_starts}
    words = (word.start() for word in re.finditer(r"\S+", document.text))
    sentence: list[tuple[int, int]] = []
    for token in document.cut_at([*words, *openers, *(edu.start for edu in document.edus)]).edus:
        if sentence and token.start in openers:
            yield sentence
            sentence = []
        sentence.append(token)
    yield sentence


def _discourse_marks(number: int, arc: Dependency) -> list[str]:
    if not arc.head:
        return [f"Discourse={ROOT}:{number}:0"]
    suffix = "_m" if arc.multinuclear else "_r" if arc.relation.endswith(("_m", "_r")) else ""
    marks = [f"Discourse={_escape(arc.relation)}{suffix}:{number}->{arc.head}:{arc.order}"]
    return marks + [f"DiscourseHead={_escape(arc.head_relation)}"] * bool(arc.head_relation)


def _escape(relation: str) -> str:
    return re.sub(r"[\s%|:;=]", lambda match: quote(match[0]), relation)
