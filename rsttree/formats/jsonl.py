"""JSON Lines: one document a line, as an `id` with a `tree`, a `text` or a list of `edus`."""

from collections.abc import Iterator
from itertools import accumulate

from rsttree.core.document import Document, check_length
from rsttree.core.layout import plain_document
from rsttree.core.tree import Tree
from rsttree.errors import RstError
from rsttree.formats import document_of, renamed
from rsttree.formats.edus import document_from, split_lines
from rsttree.formats.json import Json, encode, from_dict, get, get_list, parse_object, to_dict

Id = str | int | float


def loads(text: str, source: str) -> Iterator[Tree | Document]:
    for number, line in enumerate(split_lines(text), 1):
        if line.strip():
            yield read_line(line, number)[1]


def dumps(item: Tree | Document, id: Id | None = None) -> str:
    return encode({"id": document_of(item).name if id is None else id, "tree": to_dict(item)}) + "\n"


def read_line(line: str, number: int) -> tuple[Id, Tree | Document]:
    """A line's id, which is its number if it has none, and its item, named after the id."""
    place = f"line {number}"
    try:
        record = parse_object(line.strip().removeprefix("\ufeff"))
        record = {key.lower(): value for key, value in record.items()} | record
        id = record.get("id")
        if type(id) not in (int, float) and id is not None:
            id = get(record, "id", str)
        place += "" if id is None else f" (id {encode(id)})"
        item = _item(record)
    except RstError as error:
        raise RstError(f"{place}: {error}") from error
    if id is None:
        id = document_of(item).name or number
    return id, item if document_of(item).name else renamed(item, str(id))


def _item(record: Json) -> Tree | Document:
    if "format_version" in record:
        return from_dict(record)
    if record.get("tree") is not None:
        return from_dict(get(record, "tree", dict))
    edus = get_list(record, "edus", str)
    if edus and record.get("text") is None:
        return document_from(edus)
    text = get(record, "text", str)
    check_length(len(text))
    return _with_edus(plain_document(text), edus) if edus else plain_document(text)


def _with_edus(document: Document, edus: list[str]) -> Document:
    """The document cut into the given EDUs, which may be spaced differently."""
    squeezed = ["".join(edu.split()) for edu in edus]
    if not all(squeezed) or "".join(squeezed) != "".join(document.text.split()):
        raise RstError('the "edus" do not add up to the "text"; correct them, or give only one of the two')
    offsets = [offset for offset, character in enumerate(document.text) if not character.isspace()]
    return document.cut_at(offsets[count] for count in accumulate(map(len, squeezed[:-1])))
