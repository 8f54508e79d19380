"""Secondary edges and signals in columns 9 and 10 of rsd, where a node is an EDU and a height above it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rsttree.core.dependency import head_edus
from rsttree.core.document import Span
from rsttree.core.tree import SecondaryEdge, Signal, Tree, sorted_links
from rsttree.errors import log
from rsttree.formats.tokens import Tokens

EMPTY = "_"
_MARKERS = ("dm", "orphan")  # signal types whose subtype is written as the marker's words
_EDGE = re.compile(r"(\d+):(.+?):(\d+):(\d+)(?::(.*))?")
_SIGNAL = re.compile(r"([^-]*)-(.*?)-(_|\d[\d,-]*?)(?:-([^-\d,][^-]*))?")


class Links(NamedTuple):
    """One EDU's cells. `signal_heights` is empty where all its signals belong to its own dependency."""

    edges: str
    signals: str
    signal_heights: str


@lru_cache(maxsize=1024)
def escape(text: str, separators: str = "") -> str:
    return re.sub(rf"[%|;\t\r\n{separators}]", lambda match: f"%{ord(match[0]):02X}", text)


def unescape(text: str) -> str:
    return re.sub(r"%([0-7][0-9A-F])", lambda match: chr(int(match[1], 16)), text)


def _spines(tree: Tree) -> list[list[int]]:
    """For each EDU, the nodes that it heads, from the leaf up."""
    spines: list[list[int]] = [[] for _ in tree.document.edus]
    for node, head in enumerate(head_edus(tree)):
        spines[head].append(node)
    return spines


def _words(tree: Tree, spans: Sequence[Span]) -> str:
    return " ".join(tree.text[start:end] for start, end in spans).lower()


def read_links(tree: Tree, cells: Sequence[Links], source: str) -> Tree:
    """The tree with the edges and signals of its EDUs' cells."""
    spines, tokens = _spines(tree), Tokens(tree.document)
    edges: list[SecondaryEdge] = []
    signals: list[Signal] = []

    def node_at(edu: int, height: str) -> int:
        return spines[edu][min(int(height), len(spines[edu]) - 1) if height.isdecimal() else -1]

    def add_signal(edu: int, written: str, owner: int, on_edge: bool) -> None:
        match = _SIGNAL.fullmatch(written)
        spans = tokens.spans(match[3].strip(EMPTY)) if match else None
        if match is None or spans is None:
            log.warning("%s: EDU %d: left out the signal %r, which cannot be read", source, edu + 1, written)
            return
        kind, subtype, status = ("" if part == EMPTY else unescape(part or "") for part in match.group(1, 2, 4))
        if kind in _MARKERS and subtype.lower() == _words(tree, spans):
            subtype = kind
        signals.append(Signal(owner, kind, subtype, spans, status, on_edge))

    for edu, links in enumerate(cells):
        heights = iter(links.signal_heights.split(","))
        for written in _split(links.signals, ";"):
            add_signal(edu, written, node_at(edu, next(heights, "")), False)
        for written in _split(links.edges, "|"):
            edge = _EDGE.fullmatch(written)
            if not edge or not 1 <= int(edge[1]) <= len(cells):
                log.warning(
                    "%s: EDU %d: left out the secondary edge %r, which cannot be read", source, edu + 1, written
                )
                continue
            edges.append(SecondaryEdge(node_at(edu, edge[3]), node_at(int(edge[1]) - 1, edge[4]), unescape(edge[2])))
            for signal in _split(edge[5] or "", ";"):
                add_signal(edu, signal, len(edges) - 1, True)
    return Tree(tree.document, tree.nodes, *sorted_links(edges, signals)) if edges or signals else tree


def _split(cell: str, separator: str) -> list[str]:
    return [part for part in cell.split(separator) if part not in (EMPTY, "")]


def write_links(tree: Tree) -> list[Links]:
    """The cells of each EDU."""
    spines, tokens = _spines(tree), Tokens(tree.document)
    places = {node: (edu, height) for edu, spine in enumerate(spines) for height, node in enumerate(spine)}
    on_edge, on_edu, heights, edges = (defaultdict[int, list[str]](list) for _ in range(4))
    below_top = set()
    for signal in tree.signals:
        written = _write_signal(signal, tree, tokens)
        if signal.on_edge:
            on_edge[signal.source].append(written)
            continue
        edu, height = places[signal.source]
        on_edu[edu].append(written)
        heights[edu].append(str(height))
        if signal.source != spines[edu][-1]:
            below_top.add(edu)
    for index, edge in enumerate(tree.secondary_edges):
        (edu, height), (target, target_height) = places[edge.source], places[edge.target]
        signals = ";".join(on_edge[index]) or EMPTY
        edges[edu].append(f"{target + 1}:{escape(edge.relation, ':')}:{height}:{target_height}:{signals}")
    return [
        Links(
            "|".join(edges[edu]) or EMPTY,
            ";".join(on_edu[edu]) or EMPTY,
            ",".join(heights[edu]) if edu in below_top else "",
        )
        for edu in range(len(spines))
    ]


def _write_signal(signal: Signal, tree: Tree, tokens: Tokens) -> str:
    is_marker = signal.type in _MARKERS and signal.subtype == signal.type
    subtype = _words(tree, signal.tokens) if is_marker else signal.subtype
    kind, status = escape(signal.type, "-") or EMPTY, escape(signal.status, r"\d,-") or EMPTY
    return f"{kind}-{escape(subtype, '-') or EMPTY}-{_ranges(tokens.numbers(signal.tokens)) or EMPTY}-{status}"


def _ranges(numbers: list[int]) -> str:
    """Such as `1-3,7`."""
    parts: list[str] = []
    first = previous = -1
    for number in numbers:
        if number == previous + 1:
            parts[-1] = f"{first}-{number}"
        else:
            parts.append(str(first := number))
        previous = number
    return ",".join(parts)
