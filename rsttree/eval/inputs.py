"""Gold trees, predictions and class tables from the files that a user names."""

import csv
import hashlib
from pathlib import Path

from rsttree.core.relations import KNOWN_CLASSES, RelationClasses
from rsttree.core.tree import Tree
from rsttree.corpora import find_treebank, load_corpus
from rsttree.corpora.folders import TREE_FORMATS, kind_of, read_trees, tree_files
from rsttree.errors import RstError
from rsttree.eval.report import pair_by_name
from rsttree.files import read_text


def read_gold(
    path: Path, partition: str | None = None, seed: int = 0, format: str | None = None, encoding: str | None = None
) -> tuple[list[Tree], bool]:
    """The trees of a file, a folder or a corpus's partition (by default a treebank's test), and whether they are all
    that `path` stands for, so that a prediction with no gold tree must be a mistake."""
    if partition or (path.is_dir() and find_treebank(path, seed)):
        return load_corpus(path, seed).partition(partition or "test"), False
    return _read(path, format, encoding), path.is_dir()


def read_predictions(
    path: Path, gold: list[Tree], exactly: bool = False, format: str | None = None, encoding: str | None = None
) -> list[Tree]:
    """A prediction for each gold tree, by name. One file with one tree for each needs no matching names."""
    predicted = _read(path, format, encoding)
    names = {tree.document.name for tree in gold}
    wanted = [tree for tree in predicted if tree.document.name in names]
    if not wanted and not path.is_dir() and len(predicted) == len(gold):
        return predicted
    try:
        return pair_by_name(gold, predicted if exactly else wanted)
    except RstError as error:
        raise RstError(f"{path}: {error}") from error


def _read(path: Path, format: str | None, encoding: str | None) -> list[Tree]:
    if not path.is_dir():
        return read_trees([path], format, encoding)
    kinds = [*TREE_FORMATS, "edus"]
    if format and not any(kind_of(file) in kinds for file in path.rglob("*")):
        kinds = ["txt"]
    return read_trees(tree_files(path, kinds).values(), format, encoding)


def read_classes(name: str) -> RelationClasses:
    """A treebank's classes by name, or a table with a relation and its class on each line.

    Titles and headers need no care: a line that is misread leaves its relation without a class, which is an error.
    """
    if name.lower().replace("-", "") in KNOWN_CLASSES:
        return KNOWN_CLASSES[name.lower().replace("-", "")]
    if not Path(name).exists():
        raise RstError(f"{name}: there is no such class table; name a file, or one of {', '.join(KNOWN_CLASSES)}")
    table: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for number, line in enumerate(read_text(name).splitlines(), 1):
        cells = _cells(line)
        if len(cells) > 1 and not cells[0].startswith("#"):
            relation, group = cells[0].casefold(), spellings.setdefault(cells[1].casefold(), cells[1])
            if table.setdefault(relation, group) != group:
                raise RstError(f"{name}, line {number}: {cells[0]} already has the class {table[relation]}; keep one")
    if not table:
        raise RstError(f"{name}: there are no classes in it; write a relation, a tab and its class on each line")
    checksum = hashlib.sha256(ascii(sorted(table.items())).encode()).hexdigest()[:8]
    return RelationClasses.from_table(f"table-{checksum}", table)


def _cells(line: str) -> list[str]:
    delimiter = next((mark for mark in "\t;,|" if mark in line.strip()), " ")
    row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in row if cell.strip()]
