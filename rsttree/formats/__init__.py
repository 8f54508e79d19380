"""Reading and writing every file format.

A format is a line in `FORMATS` and a module, imported on first use, with one or both of these functions:

    loads(text: str, source: str) -> Iterable[Tree | Document]
        Every item in the text: a `Tree`, or a `Document` where the text has no structure. `source` names the file at
        the start of each warning. An `RstError` gives the place and the remedy; the file's name is added here, as is
        the name of a document that has none.
    dumps(item: Tree | Document) -> str
        One item, ending in a line break. It gets a `Document` only if the format's `needs_tree` is false, and a forest
        as it is, without joins. What the format's `holds` leaves out is reported here.
"""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from rsttree.core.dependency import Scheme
from rsttree.core.document import Document
from rsttree.core.forest import split_forest
from rsttree.core.tree import Tree, TreeBuilder
from rsttree.errors import RstError
from rsttree.files import read_text, write_atomically
from rsttree.formats.losses import Feature, lost_features, report_losses

Item = Tree | Document


class Format(NamedTuple):
    """`reader` and `writer` are `module:function` within the package. A file holds one item unless `holds_many`."""

    name: str
    reader: str | None
    writer: str | None
    holds: Feature = ~Feature(0)
    needs_tree: bool = False
    holds_many: bool = False
    other_suffixes: tuple[str, ...] = ()

    @property
    def suffix(self) -> str:
        return ".tree.txt" if self.name == "terminal" else f".{self.name}"


_ERST = Feature.RELATIONS | Feature.SECONDARY_EDGES | Feature.SIGNALS
_LAYOUT = Feature.SENTENCES | Feature.PARAGRAPHS
FORMATS = {
    format.name: format
    for format in (
        Format("rs3", "formats.rs3:loads", "formats.rs3:dumps", Feature.RELATIONS, other_suffixes=(".rs2",)),
        Format("rs4", "formats.rs3:loads", "formats.rs3:dumps_rs4", _ERST),
        Format("dis", "formats.dis:loads", "formats.dis:dumps", Feature.RELATIONS, needs_tree=True),
        Format("rsd", "formats.rsd:loads", "formats.rsd:dumps", _ERST, needs_tree=True),
        Format("json", "formats.json:loads", "formats.json:dumps"),
        Format("jsonl", "formats.jsonl:loads", "formats.jsonl:dumps", holds_many=True, other_suffixes=(".ndjson",)),
        Format("edus", "formats.edus:loads", "formats.edus:dumps", Feature.PARAGRAPHS),
        Format(
            "conllu",
            "formats.conllu:loads",
            "formats.conllu:dumps",
            Feature.RELATIONS | _LAYOUT,
            holds_many=True,
            other_suffixes=(".conll", ".tok"),
        ),
        Format("txt", "formats.txt:loads", None, other_suffixes=(".text", ".md", ".markdown", ".out")),
        Format("cdtb", "formats.cdtb:loads", None, other_suffixes=(".xml",)),
        Format("cdtb-paragraphs", "formats.cdtb:loads_paragraphs", None, holds_many=True),
        Format("svg", None, "render.svg:draw_svg", needs_tree=True),
        Format("html", None, "render.html:draw_html", needs_tree=True, other_suffixes=(".htm",)),
        Format("terminal", None, "render.terminal:draw_terminal", needs_tree=True),
    )
}
READABLE = [format.name for format in FORMATS.values() if format.reader]
WRITABLE = [format.name for format in FORMATS.values() if format.writer]
_BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in (format.suffix, *format.other_suffixes)}


def format_of(path: str | Path) -> Format | None:
    """The format that a file's extension names, in either letter case."""
    return _BY_SUFFIX.get(Path(path).suffix.lower())


def input_format(name: str | None, path: str | Path = "") -> Format:
    """The readable format of that name, or else the one that the path's extension names."""
    return _choose(name, path, READABLE, "read")


def output_format(name: str | None, path: str | Path = "") -> Format:
    """The writable format of that name, or else the one that the path's extension names."""
    return _choose(name, path, WRITABLE, "write")


def _choose(name: str | None, path: str | Path, choices: list[str], verb: str) -> Format:
    format = FORMATS.get(name.lower().lstrip(".")) if name else format_of(path)
    if format is None or format.name not in choices:
        problem = f"cannot {verb} the format {name!r}" if name else f"{path}: cannot {verb} files with this extension"
        raise RstError(f"{problem}; name one of these formats: {', '.join(choices)}")
    return format


def read(path: str | Path, format: str | None = None, encoding: str | None = None) -> Tree:
    """The one tree or forest in a file. EDUs without any structure are a forest of leaves."""
    return _one_tree(read_all(path, format, encoding), str(path))


def read_all(path: str | Path, format: str | None = None, encoding: str | None = None) -> Iterator[Item]:
    """Every item in a file: trees, or documents where the file has only text or EDUs."""
    text = read_text(path, encoding)
    return loads_all(text, input_format(format, path).name, str(path), Path(path).stem)


def loads(text: str, format: str) -> Tree:
    """`read` for a string."""
    return _one_tree(loads_all(text, format), "<string>")


def loads_all(text: str, format: str, source: str = "<string>", name: str = "") -> Iterator[Item]:
    """`read_all` for a string. Messages begin with `source`, and `name` is for documents that have none."""
    reader = _import(input_format(format).reader)
    try:
        for item in reader(text.removeprefix("\ufeff"), source):
            item = split_forest(item) if isinstance(item, Tree) else item
            yield item if document_of(item).name or not name else renamed(item, name)
    except RstError as error:
        raise RstError(f"{source}: {error}") from error


def write(item: Item, path: str | Path, format: str | None = None, *, scheme: Scheme = "li") -> None:
    """Write a tree or a segmented document, atomically. `scheme` says how rsd attaches the members of a list."""
    write_atomically(path, dumps(item, output_format(format, path).name, scheme=scheme))


def dumps(item: Item, format: str, *, scheme: Scheme = "li") -> str:
    """`write` to a string."""
    text, lost = serialize(item, output_format(format), scheme)
    report_losses(format, lost)
    return text


def serialize(item: Item, format: Format, scheme: Scheme = "li", id: str | float | None = None) -> tuple[str, Feature]:
    """The text, and what it leaves out. `id` is for jsonl, in place of the document's name."""
    if isinstance(item, Tree):
        if format.name != "dis":  # dis needs the joins, and keeps any that were binarised
            item = split_forest(item)
    elif format.needs_tree or not item.edus:
        tree = as_tree(item)
        item = tree if format.needs_tree else item
    options: dict[str, dict[str, object]] = {"rsd": {"scheme": scheme}, "jsonl": {"id": id}}
    text: str = _import(format.writer)(item, **options.get(format.name, {}))
    return text if text.endswith("\n") else text + "\n", lost_features(item, format.holds)


def document_of(item: Item) -> Document:
    return item.document if isinstance(item, Tree) else item


def renamed(item: Item, name: str) -> Item:
    return item.named(name)


def as_tree(item: Item) -> Tree:
    """A tree as it is, or a segmented document as a forest of leaves."""
    if isinstance(item, Tree):
        return item
    if not item.edus:
        raise RstError("this is raw text with no EDUs; run `rsttree parse` or `rsttree segment` on it first")
    return TreeBuilder(item).build()


def _one_tree(items: Iterator[Item], source: str) -> Tree:
    first = next(items, None)
    try:
        if first is None:
            raise RstError("there is no document in it")
        tree = as_tree(first)
    except RstError as error:
        raise RstError(f"{source}: {error}") from error
    if next(items, None) is not None:
        raise RstError(f"{source}: it holds several documents; use `read_all`, or split it with `rsttree convert`")
    return tree


def _import(function: str | None) -> Callable[..., Any]:
    module, _, name = str(function).partition(":")
    found: Callable[..., Any] = getattr(import_module(f"rsttree.{module}"), name)
    return found
