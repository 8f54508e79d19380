"""rs3, the XML of RSTTool and rstWeb, and rs4, which adds secondary edges and signals."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rsttree.core.document import Document
from rsttree.core.tree import SPAN, SecondaryEdge, Signal, Tree, TreeBuilder
from rsttree.errors import RstError, log
from rsttree.formats import as_tree, xml
from rsttree.formats.edus import document_from
from rsttree.formats.rs3_structure import MULTINUC, RST, SEGMENT, Entry, Structure
from rsttree.formats.tokens import Tokens

_KNOWN_ELEMENTS = {
    *("rst", "header", "encoding", "relations", "rel", "sigtypes", "sig"),
    *("body", "segment", "group", "secedges", "secedge", "signals", "signal"),
}
_SGML = re.compile(r"<(?:segment|group) +id *= *\w", re.IGNORECASE)

Elements = dict[str, list[xml.Element]]


def loads(text: str, source: str) -> list[Tree]:
    if _SGML.search(text) and not re.search("<segment +id *= *[\"']", text):
        raise RstError("this is RSTTool's old SGML format, rs2; open it in RSTTool and save it as rs3")
    elements: Elements = defaultdict(list)
    for element in xml.parse(text, source, "rst", text_only=SEGMENT).iter("*"):
        name = element.tag.lower()
        if name not in _KNOWN_ELEMENTS:
            log.warning("%s: line %s: skipped the unknown element <%s>", source, element.sourceline, element.tag)
        elements["node" if name in (SEGMENT, "group") else name].append(element)
    entries = _entries(elements["node"])
    edus = [entry.text for entry in entries.values() if entry.text]
    if not edus:
        raise RstError("there is no text; it needs at least one <segment>")
    builder = TreeBuilder(document_from(edus))
    structure = Structure(entries, _relation_types(elements["rel"]), builder, source)
    edges = _secondary_edges(elements["secedge"], structure)
    signals = _signals(elements["signal"], structure, {id: index for index, id in enumerate(edges)})
    return [builder.build(edges.values(), signals)]


def _entries(elements: list[xml.Element]) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for element in elements:
        id, kind, parent, relation = xml.attributes(element, "id", "type", "parent", "relname")
        if not id:
            raise RstError(f"line {element.sourceline}: <{element.tag}> has no id; give it one")
        relation = "" if not parent else SPAN if relation.lower() == SPAN else relation
        if element.tag.lower() == SEGMENT:
            entry = Entry(id, SEGMENT, parent, relation, xml.text_of(element).strip())
        else:
            entry = Entry(id, kind.lower() or SPAN, parent, relation, "")
        if entries.setdefault(id, entry) != entry:
            raise RstError(f"line {element.sourceline}: node {id} is defined twice, differently; keep one")
    return entries


def _relation_types(elements: list[xml.Element]) -> dict[str, set[str]]:
    """The types of each name as declared, and in folded case for uses that match no declaration exactly."""
    exact: dict[str, set[str]] = defaultdict(set)
    folded: dict[str, set[str]] = defaultdict(set)
    for element in elements:
        name, kind, schema = xml.attributes(element, "name", "type", "schema")
        if kind or schema:
            for types in exact[name], folded[name.casefold()]:
                types.add(RST if kind.lower() == RST else MULTINUC)
    return {**folded, **exact}


def _secondary_edges(elements: list[xml.Element], structure: Structure) -> dict[str, SecondaryEdge]:
    edges: dict[str, SecondaryEdge] = {}
    for element in elements:
        id, source, target, relation = xml.attributes(element, "id", "source", "target", "relname")
        id = id or f"{source}-{target}"
        if source in structure.cores and target in structure.cores and relation:
            edge = SecondaryEdge(structure.cores[source], structure.cores[target], relation)
            edges[id if id not in edges else f"{id} {len(edges)}"] = edge
        else:
            log.warning("%s: left out secondary edge %s, which lacks a node or a relation", structure.source, id)
    return edges


def _signals(elements: list[xml.Element], structure: Structure, edges: dict[str, int]) -> Iterator[Signal]:
    tokens = Tokens(structure.builder.document)
    for element in elements:
        id, kind, subtype, numbers, status = xml.attributes(element, "source", "type", "subtype", "tokens", "status")
        source, spans = edges.get(id, structure.carrier(id)), tokens.spans(numbers)
        if source is None or spans is None:
            log.warning("%s: left out a signal of node %s, whose node or tokens do not exist", structure.source, id)
        else:
            yield Signal(source, kind, subtype, spans, status, id in edges)


def dumps(item: Tree | Document) -> str:
    tree = as_tree(item)
    return _page(_section("relations", _declarations(tree, ())), _nodes(tree))


def dumps_rs4(item: Tree | Document) -> str:
    tree = as_tree(item)
    subtypes: dict[str, set[str]] = defaultdict(set)
    for signal in tree.signals:
        subtypes[signal.type].add(signal.subtype)
    types = [xml.tag("sig", {"type": kind, "subtypes": ";".join(sorted(subtypes[kind]))}) for kind in sorted(subtypes)]
    header = _section("relations", _declarations(tree, tree.secondary_edges)) + _section("sigtypes", types)
    return _page(header, _nodes(tree) + _links(tree))


def _page(header: list[str], body: list[str]) -> str:
    return "\n".join(_section("rst", _section("header", header) + _section("body", body))) + "\n"


def _section(name: str, lines: list[str]) -> list[str]:
    return [f"<{name}>", *("\t" + line for line in lines), f"</{name}>"] if lines else []


def _declarations(tree: Tree, edges: tuple[SecondaryEdge, ...]) -> list[str]:
    """Every relation in use, and at least one of each type, without which other tools fail."""
    names = {kind: _relations(tree, kind) for kind in (RST, MULTINUC)}
    names[RST] |= {edge.relation for edge in edges} - names[MULTINUC]
    used, dual = names[RST] | names[MULTINUC], names[RST] & names[MULTINUC]
    mixed = (node.relations for node in tree.branches if node.is_multinuclear and len(set(node.relations)) > 1)
    for name in sorted(dual.intersection(name for relations in mixed for name in relations)):
        log.warning("rs3 cannot show that %s, which is also a satellite's relation, marks a member among others", name)
    for kind, spare in (RST, "elaboration"), (MULTINUC, "joint"):
        names[kind] = names[kind] or {spare if spare not in used else f"{spare}-{kind}"}
    return [xml.tag("rel", {"name": name, "type": kind}) for kind in names for name in sorted(names[kind])]


def _relations(tree: Tree, kind: str) -> set[str]:
    branches = (node for node in tree.branches if node.is_multinuclear == (kind == MULTINUC))
    return {relation for node in branches for relation in node.relations} - {SPAN}


def _nodes(tree: Tree) -> list[str]:
    """Node i has id i + 1. A satellite that could pass for a member hangs on a spare span around its nucleus."""
    multinuclear = _relations(tree, MULTINUC)
    kinds = [MULTINUC if node.is_multinuclear else SPAN for node in tree.nodes]
    links: dict[int, dict[str, object]] = defaultdict(dict)
    for index, node in enumerate(tree.branches, len(tree.document.edus)):
        nucleus = node.children[node.nuclearity.index("N")]
        for child, relation in zip(node.children, node.relations, strict=True):
            links[child] = {"parent": index + 1, "relname": relation}
        if node.is_multinuclear:
            continue
        if tree.nodes[nucleus].is_multinuclear and not multinuclear.isdisjoint(node.relations):
            links[len(kinds)], links[nucleus] = links[nucleus], {"parent": len(kinds) + 1, "relname": SPAN}
            nucleus = len(kinds)
            kinds.append(SPAN)
        for child, role in zip(node.children, node.nuclearity, strict=True):
            if role == "S":
                links[child]["parent"] = nucleus + 1
    lines = [xml.tag(SEGMENT, {"id": index + 1, **links[index]}, edu) for index, edu in enumerate(tree.edus)]
    groups = range(len(lines), len(kinds))
    return lines + [xml.tag("group", {"id": index + 1, "type": kinds[index], **links[index]}) for index in groups]


def _links(tree: Tree) -> list[str]:
    ids: dict[str, SecondaryEdge] = {}
    for edge in tree.secondary_edges:
        id = f"{edge.source + 1}-{edge.target + 1}"
        ids[id if id not in ids else f"{id}-{len(ids)}"] = edge
    edges = [
        xml.tag("secedge", {"id": id, "source": edge.source + 1, "target": edge.target + 1, "relname": edge.relation})
        for id, edge in ids.items()
    ]
    signals, tokens, edge_ids = [], Tokens(tree.document), list(ids)
    for signal in tree.signals:
        source = edge_ids[signal.source] if signal.on_edge else signal.source + 1
        numbers = ",".join(map(str, tokens.numbers(signal.tokens)))
        attributes = {"source": source, "type": signal.type, "subtype": signal.subtype, "tokens": numbers}
        signals.append(xml.tag("signal", {**attributes, "status": signal.status or None}))
    return _section("secedges", edges) + _section("signals", signals)
