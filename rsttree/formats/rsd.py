"""rsd: one EDU a line with its head, in ten tab-separated columns."""

import re
from typing import NamedTuple

from rsttree.core.dependency import ROOT, Dependency, Scheme, from_dependencies, to_dependencies
from rsttree.core.tree import Tree
from rsttree.errors import RstError, log
from rsttree.formats.edus import document_from, one_line, split_lines
from rsttree.formats.rsd_links import EMPTY, Links, escape, read_links, unescape, write_links

_RELATION = re.compile(r"(.+)_([rm])", re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_HEAD_RELATION, _SIGNAL_HEIGHTS = "head_relation", "signal_heights"  # our features, for what the columns cannot say


class _Row(NamedTuple):
    number: int
    text: str
    dependency: Dependency
    links: Links


def loads(text: str, source: str) -> list[Tree]:
    rows: dict[int, _Row] = {}
    for line_number, cells in _table(text).items():
        try:
            row = _row(cells, source)
            if rows.setdefault(row.number, row) is not row:
                raise RstError(f"EDU {row.number} occurs twice; give one document a file")
        except RstError as error:
            raise RstError(f"line {line_number}: {error}") from error
    if missing := set(range(1, len(rows) + 1)).difference(rows):
        raise RstError(f"EDU {min(missing)} is missing; number the EDUs from 1 without gaps")
    ordered = sorted(rows.values())
    tree = from_dependencies(document_from([row.text for row in ordered]), [row.dependency for row in ordered])
    return [read_links(tree, [row.links for row in ordered], source)]


def _table(text: str) -> dict[int, list[str]]:
    """The cells by line number, without the header row and the quoting that a spreadsheet may have added."""
    table = {
        number: [cell.strip() for cell in line.strip().split("\t")]
        for number, line in enumerate(split_lines(text), 1)
        if line.strip() and not line.startswith("#")
    }
    with_quotes = [cell for cells in table.values() for cell in cells if '"' in cell]
    if all(map(_QUOTED.fullmatch, with_quotes)) and any('""' in cell[1:-1] or cell == '"_"' for cell in with_quotes):
        for cells in table.values():
            cells[:] = [cell[1:-1].replace('""', '"') if '"' in cell else cell for cell in cells]
    first = min(table, default=0)
    if len(table) > 1 and len(table[first]) >= 8 and not any(map(str.isdecimal, table[first])):
        del table[first]
    return table


def _row(cells: list[str], source: str) -> _Row:
    if not 8 <= len(cells) <= 10:
        raise RstError(f"it has {len(cells)} columns; rsd has ten, separated by tabs")
    number, text, order, _, _, features, head, label, edges, signals = [*cells, EMPTY, EMPTY][:10]
    order, head = ("0" if cell in (EMPTY, "") else cell for cell in (order, head))
    for name, value in ("EDU number", number), ("attachment order", order), ("head", head):
        if not value.isdecimal():
            raise RstError(f"the {name} is {value!r}; give a whole number")
    ours = dict(feature.partition("=")[::2] for feature in features.split("|") if feature not in (EMPTY, ""))
    if ours.keys() - {_HEAD_RELATION, _SIGNAL_HEIGHTS}:
        log.warning("the features in column 6 of rsd are not kept")
    links = Links(edges, signals, ours.get(_SIGNAL_HEIGHTS, ""))
    if int(head) == 0:
        return _Row(int(number), text, Dependency(), links)
    if label in (EMPTY, "") or label.upper() == ROOT:
        raise RstError(f"EDU {number} has a head but no relation; give it one, or head 0")
    match = _RELATION.fullmatch(label)
    if not match:
        log.warning("%s: relations that end in neither _r nor _m are read as satellites", source)
    relation, multinuclear = (match[1], match[2].lower() == "m") if match else (label, False)
    dependency = Dependency(int(head), relation, multinuclear, int(order), unescape(ours.get(_HEAD_RELATION, "")))
    return _Row(int(number), text, dependency, links)


def dumps(tree: Tree, scheme: Scheme = "li") -> str:
    if scheme != "li" and any(node.is_multinuclear for node in tree.branches):
        log.warning("the %s scheme does not keep multinuclear nodes as they are; only li converts back exactly", scheme)
    lines = []
    rows = zip(tree.edus, to_dependencies(tree, scheme), write_links(tree), strict=True)
    for number, (edu, dependency, links) in enumerate(rows, 1):
        order, head, features = dependency.order, dependency.head, _features(dependency, links)
        label = one_line(dependency.relation) + ("_m" if dependency.multinuclear else "_r") if head else ROOT
        cells = str(number), one_line(edu), str(order), EMPTY, EMPTY, features, str(head), label, *links[:2]
        lines.append("\t".join(cells) + "\n")
    return "".join(lines)


def _features(dependency: Dependency, links: Links) -> str:
    features = []
    if dependency.head_relation:
        features.append(f"{_HEAD_RELATION}={escape(dependency.head_relation)}")
    if links.signal_heights:
        features.append(f"{_SIGNAL_HEIGHTS}={links.signal_heights}")
    return "|".join(features) or EMPTY
