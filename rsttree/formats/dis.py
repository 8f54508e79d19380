"""dis, the bracketed trees of RST-DT, GUM and most parsers."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rsttree.core.forest import join_forest
from rsttree.core.tree import SPAN, Tree, TreeBuilder
from rsttree.errors import RstError, log
from rsttree.formats.edus import document_from, one_line

_BALANCED = r"(?:[^()]|\([^()]*\))*+"
# Text may hold brackets and `_!`, so it ends only where the tree plainly goes on.
_TEXT_END = r"\s*\)(?=(?:[\s)]|//TT_ERR)*+(?:\(\s*(?:root|nucleus|satellite|rel2par|leaf|prom)\b|\Z))"
_TEXT_START = r"\(\s*text\s+_!"
_TOKEN = re.compile(
    rf"""\s*(?:
        \(\s*(?P<role>root|nucleus|satellite)\b
      | (?P<close>\))
      | {_TEXT_START}(?P<text>.*?)_!{_TEXT_END}
      | \(\s*text\s+(?:<s>\s*)?<EDU>(?P<tagged>.*?)</EDU>(?:\s*</s>)?\s*\)
      | \(\s*(?!text\b)(?P<key>\w+)(?P<value>{_BALANCED})\)
      | //TT_ERR
    )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_INNER_TEXT_START = re.compile(_TEXT_START, re.IGNORECASE)
_LOOKALIKE = re.compile(rf"(?<=_)(?=!{_TEXT_END})|(?<=text _)(?=!)", re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"(?<=\S)\s*<P>\Z")
_DEEPEST_INDENT = 80  # so that a file's size stays linear in its EDUs


@dataclass
class _Bracket:
    role: str
    offset: int
    fields: dict[str, str] = field(default_factory=dict)
    children: list["_Bracket"] = field(default_factory=list)
    node: int = -1


class _Child(NamedTuple):
    node: int
    role: str
    relation: str


def loads(text: str, source: str) -> list[Tree]:
    brackets = _scan(text.rstrip())
    leaves = [bracket for bracket in brackets if not bracket.children]
    _check_leaves(leaves, text)
    edus = [leaf.fields["text"].strip() for leaf in leaves]
    paragraphs = [index for index, edu in enumerate(edus, 1) if edu.endswith("<P>") and index < len(edus)]
    builder = TreeBuilder(document_from([_plain(edu) for edu in edus], paragraphs))
    for index, leaf in enumerate(leaves):
        leaf.node = index
    for bracket in brackets:
        if bracket.children:
            try:
                bracket.node, repair = _add(builder, bracket)
            except RstError as error:
                raise RstError(f"{_place(bracket, text)} {error}") from error
            if repair:
                log.warning("%s: %s %s", source, _place(bracket, text), repair)
    return [builder.build()]


def _scan(text: str) -> list[_Bracket]:
    """Every node, children before parents."""
    closed: list[_Bracket] = []
    opened: list[_Bracket] = []
    position = 0
    while position < len(text):
        token = _TOKEN.match(text, position)
        if not token or (token.lastgroup not in (None, "role") and not opened):
            rest = text[position:].lstrip()
            raise RstError(
                f"{_line(text, len(text) - len(rest))}: cannot read {one_line(rest[:30])!r} as part of a tree"
            )
        position = token.end()
        if token["role"]:
            opened.append(_Bracket(token["role"][0].upper(), token.start("role")))
        elif token["close"]:
            closed.append(opened.pop())
            if opened:
                opened[-1].children.append(closed[-1])
        elif token["key"]:
            opened[-1].fields[token["key"].lower()] = one_line(token["value"])
        elif token.lastgroup:
            opened[-1].fields["text"] = re.sub(r"\r\n?", "\n", token[token.lastgroup])
    if opened:
        raise RstError(f"{_place(opened[-1], text)} is never closed; the file may be cut short")
    return closed


def _check_leaves(leaves: list[_Bracket], text: str) -> None:
    previous = -1
    for leaf in leaves:
        if not leaf.fields.get("text", "").strip():
            raise RstError(f"{_place(leaf, text)} has neither text nor children; give it (text _!..._!)")
        if _INNER_TEXT_START.search(leaf.fields["text"]):
            raise RstError(f"{_place(leaf, text)} has text that runs into the next leaf; close it with _!) )")
        if (number := leaf.fields.get("leaf", "")).isdecimal():
            if int(number) <= previous:
                raise RstError(f"{_place(leaf, text)} follows leaf {previous}; give one document, in text order")
            previous = int(number)


def _add(builder: TreeBuilder, bracket: _Bracket) -> tuple[int, str]:
    """The bracket's node, and the repair that it needed, if any."""
    if "text" in bracket.fields:
        raise RstError("has both text and children; check its brackets")
    children = [_Child(child.node, child.role, child.fields.get("rel2par", "")) for child in bracket.children]
    children = [child._replace(relation=SPAN) if child.relation.lower() == SPAN else child for child in children]
    if len(children) == 1:
        return children[0].node, ""
    nuclei = [index for index, child in enumerate(children) if child.role != "S"]
    if not nuclei:
        raise RstError("has no nucleus; give it one")
    first, last, repair = nuclei[0], nuclei[-1], ""
    if any(child.relation in (SPAN, "") for index, child in enumerate(children) if nuclei != [index]):
        raise RstError("has a satellite or one of several nuclei with no relation; give it a rel2par other than span")
    if len(nuclei) == 1:
        if children[first].relation != SPAN:
            repair = "has a sole nucleus that is not labelled span, and is read as if it were"
        children[first] = _Child(children[first].node, "N", SPAN)
    elif len(nuclei) < len(children):
        if last - first >= len(nuclei):
            raise RstError("has a satellite between two nuclei; attach it to one of them")
        repair = "has a satellite beside several nuclei, which is read as modifying them all"
        children[first : last + 1] = [_Child(_branch(builder, children[first : last + 1]), "N", SPAN)]
    return _branch(builder, children), repair


def _branch(builder: TreeBuilder, children: list[_Child]) -> int:
    nodes, roles, relations = zip(*children, strict=True)
    return builder.branch(nodes, "".join(roles), relations)


def _plain(edu: str) -> str:
    return _PARAGRAPH_END.sub("", edu).replace("-LRB-", "(").replace("-RRB-", ")")


def _place(bracket: _Bracket, text: str) -> str:
    labels = [f" ({key} {bracket.fields[key]})" for key in ("span", "leaf") if key in bracket.fields]
    return f"{_line(text, bracket.offset)}: the node{''.join(labels)}"


def _line(text: str, offset: int) -> str:
    breaks = text.count("\n", 0, offset) or text.count("\r", 0, offset)
    return f"line {breaks + 1}"


def dumps(tree: Tree) -> str:
    tree = join_forest(tree)
    for relation in {relation for node in tree.branches for relation in node.relations}:
        if not re.fullmatch(_BALANCED, relation):
            raise RstError(f"dis cannot hold the brackets in the relation {relation!r}; rename it")
    edus, lines = tree.edus, []
    pending: list[tuple[int | None, int, str, str]] = [(tree.roots[0], 0, "Root", "")]
    while pending:
        index, depth, role, label = pending.pop()
        indent = "  " * min(depth, _DEEPEST_INDENT)
        if index is None:
            lines.append(f"{indent})")
        elif (node := tree.nodes[index]).children:
            lines.append(f"{indent}( {role} (span {node.start + 1} {node.end}){label}")
            pending.append((None, depth, "", ""))
            for child, letter, relation in zip(
                node.children[::-1], node.nuclearity[::-1], node.relations[::-1], strict=True
            ):
                pending.append(
                    (child, depth + 1, "Nucleus" if letter == "N" else "Satellite", f" (rel2par {relation})")
                )
        else:
            lines.append(f"{indent}( {role} (leaf {index + 1}){label} (text _!{_written(edus[index])}_!) )")
    return "\n".join(lines) + "\n"


def _written(edu: str) -> str:
    text = one_line(edu)
    safe = _LOOKALIKE.sub(" ", text + "_")[:-1] if "_!" in text else text
    if _plain(safe) != text:
        log.warning("dis has no escapes, so text that looks like its markup (<P>, -LRB-, _!) reads back differently")
    return safe
