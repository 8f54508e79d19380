"""rsttree's own format, which holds everything. docs/formats.md defines it, and every version stays readable."""

import json
import re
from typing import Any, TypeVar, cast

from rsttree.core.document import Document, Span
from rsttree.core.tree import Added, Node, SecondaryEdge, Signal, Tree, TreeBuilder
from rsttree.errors import RstError

VERSION = 1
_SURROGATE = re.compile("[\ud800-\udfff]")
_KINDS = {str: "a string", int: "a whole number", float: "a number", list: "a list", dict: "an object"}

Json = dict[str, Any]
T = TypeVar("T")


def loads(text: str, source: str) -> list[Tree | Document]:
    return [from_dict(parse_object(text))]


def dumps(item: Tree | Document) -> str:
    """One EDU, node, edge or signal a line."""
    members = []
    for key, value in to_dict(item).items():
        if value and isinstance(value, list) and isinstance(value[0], dict):
            members.append(f'  "{key}": [\n    ' + ",\n    ".join(map(encode, value)) + "\n  ]")
        else:
            members.append(f'  "{key}": {encode(value)}')
    return "{\n" + ",\n".join(members) + "\n}\n"


def encode(value: object) -> str:
    """JSON on one line, even for readers that break lines wherever Unicode allows."""
    text = json.dumps(value, ensure_ascii=False)
    return text.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def parse_object(text: str) -> Json:
    try:
        data = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}" if "\n" in text.strip() else f"column {error.colno}"
        raise RstError(f"not valid JSON at {place}: {error.msg.lower().removesuffix(' at')}") from error
    except (RecursionError, ValueError) as error:
        raise RstError("the JSON is nested too deeply, or has too long a number") from error
    if not isinstance(data, dict):
        raise RstError("expected one JSON object; give several documents as jsonl, one object a line")
    return data


def to_dict(item: Tree | Document) -> Json:
    document = item.document if isinstance(item, Tree) else item
    data: Json = {
        "format": "rsttree",
        "format_version": VERSION,
        "name": document.name,
        "text": document.text,
        "edus": [
            {"id": index, "start": start, "end": end, "text": document.text[start:end]}
            for index, (start, end) in enumerate(document.edus)
        ],
        "sentence_starts": list(document.sentence_starts),
        "paragraph_starts": list(document.paragraph_starts),
    }
    if isinstance(item, Tree):
        data["nodes"] = [_node_to_dict(index, node) for index, node in enumerate(item.branches, len(document.edus))]
        data["roots"] = list(item.roots)
        data["secondary_edges"] = [
            {"source": source, "target": target, "relation": relation}
            for source, target, relation in item.secondary_edges
        ]
        data["signals"] = [_signal_to_dict(signal) for signal in item.signals]
    return data


def _node_to_dict(index: int, node: Node) -> Json:
    return {
        "id": index,
        "span": [node.start, node.end],
        "children": list(node.children),
        "nuclearity": node.nuclearity,
        "relation": node.relation,
        "relations": list(node.relations),
        "confidence": node.confidence,
        "added": node.added and node.added.value,
    }


def _signal_to_dict(signal: Signal) -> Json:
    return {
        "edge" if signal.on_edge else "node": signal.source,
        "type": signal.type,
        "subtype": signal.subtype,
        "tokens": [{"start": start, "end": end} for start, end in signal.tokens],
        "status": signal.status,
    }


def from_dict(data: Json) -> Tree | Document:
    if "format_version" not in data:
        raise RstError('this is not an rsttree tree, which has a "format_version"; give plain texts as jsonl')
    if (version := get(data, "format_version", int)) != VERSION:
        raise RstError(f"this is format version {version}, and this rsttree reads version {VERSION}; upgrade rsttree")
    document = _document(data)
    if data.get("nodes") is None:
        return document
    builder = TreeBuilder(document)
    for entry in get_list(data, "nodes", dict):
        try:
            _add_node(builder, entry)
        except RstError as error:
            raise RstError(f"node {entry.get('id', len(builder.nodes))}: {error}") from error
    edges = [
        SecondaryEdge(get(edge, "source", int), get(edge, "target", int), get(edge, "relation", str))
        for edge in get_list(data, "secondary_edges", dict)
    ]
    return builder.build(edges, [_signal(entry) for entry in get_list(data, "signals", dict)])


def _document(data: Json) -> Document:
    text, edus = get(data, "text", str), get_list(data, "edus", dict)
    spans = tuple(map(_span, edus))
    for index, (edu, (start, end)) in enumerate(zip(edus, spans, strict=True)):
        if edu.get("text", text[start:end]) != text[start:end]:
            raise RstError(f"the text of the EDU with id {index} is not text[{start}:{end}]; correct one of them")
    sentences, paragraphs = (tuple(get_list(data, key, int)) for key in ("sentence_starts", "paragraph_starts"))
    return Document(text, spans, sentences, paragraphs, get(data, "name", str, ""))


def _add_node(builder: TreeBuilder, entry: Json) -> None:
    count, children = len(builder.nodes), get_list(entry, "children", int)
    if get(entry, "id", int, count) != count:
        raise RstError(f"its id should be {count}; number the nodes on from the EDUs, children first")
    if not children or not all(0 <= child < count for child in children):
        raise RstError("its children must be the ids of EDUs or of earlier nodes")
    if entry.get("added") not in (None, *Added):
        raise RstError(f'"added" must be null, {" or ".join(Added)}')
    added = Added(entry["added"]) if entry.get("added") else None
    confidence = None if entry.get("confidence") is None else get(entry, "confidence", float)
    relations: str | list[str] = (
        get_list(entry, "relations", str) if "relations" in entry else get(entry, "relation", str)
    )
    nuclearity = get(entry, "nuclearity", str)
    if len(nuclearity) != len(children) or (isinstance(relations, list) and len(relations) != len(children)):
        raise RstError('"nuclearity" and "relations" need one entry for each child')
    node = builder.nodes[builder.branch(children, nuclearity, relations, confidence, added)]
    for key, value in ("relation", node.relation), ("span", [node.start, node.end]):
        if entry.get(key, value) != value:
            raise RstError(f'"{key}" is {encode(entry[key])}, but its children give {encode(value)}; make them agree')


def _signal(entry: Json) -> Signal:
    on_edge = "edge" in entry
    kind, subtype, status = (get(entry, key, str, "") for key in ("type", "subtype", "status"))
    tokens = tuple(map(_span, get_list(entry, "tokens", dict)))
    return Signal(get(entry, "edge" if on_edge else "node", int), kind, subtype, tokens, status, on_edge)


def _span(entry: Json) -> Span:
    return Span(get(entry, "start", int), get(entry, "end", int))


def get(data: Json, key: str, kind: type[T], default: T | None = None) -> T:
    """A member of the given type. Without a default it must be there."""
    value = data.get(key)
    return _checked(default if value is None else value, kind, f'"{key}"')


def get_list(data: Json, key: str, kind: type[T]) -> list[T]:
    return [_checked(value, kind, f'each entry of "{key}"') for value in get(data, key, list, [])]


def _checked(value: Any, kind: type[T], what: str) -> T:
    if kind is int and type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is not kind and not (kind is float and type(value) is int):
        raise RstError(f"{what} {'is missing; it ' if value is None else ''}must be {_KINDS[kind]}")
    if kind is str and _SURROGATE.search(str(value)):
        raise RstError(f"{what} holds a broken character; repair it, or name the file's encoding with --encoding")
    return cast(T, value)
