"""The tree files in a folder, and their trees under the names by which documents are paired."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from rsttree import formats
from rsttree.core.tree import Tree
from rsttree.errors import RstError, log
from rsttree.files import is_clutter

TREE_FORMATS = ("rs4", "rs3", "json", "dis", "rsd", "jsonl", "conllu", "cdtb")  # in order of preference


def document_name(path: Path) -> str:
    """The file's stem. RST-DT's `wsj_0600.out.dis` is `wsj_0600`, as is a parse of its raw text `wsj_0600.out`."""
    return path.stem.removesuffix(".out")


def kind_of(path: Path) -> str:
    """The format that the extension names, taking any that we do not know for plain text."""
    format = formats.format_of(path)
    return format.name if format else "txt"


def tree_files(folder: Path, kinds: Sequence[str] = TREE_FORMATS) -> dict[str, Path]:
    """One file for each document name: the folder's own tree files or, if it has none, those of its subfolders."""
    own, below = (_by_name(folder, folder.glob(pattern), kinds) for pattern in ("*", "*/**/*"))
    found = own or below
    if own and below:
        _, example = min(below.values())[0]
        log.warning("%s has tree files of its own, so those in subfolders are not read, such as %s", folder, example)
    if not found:
        raise RstError(f"{folder}: there are no tree files in it; the formats that count are {', '.join(kinds)}")
    passed_over = []
    for (rank, path), *others in found.values():
        if others and others[0][0] == rank:
            raise RstError(f"{path} and {others[0][1]} have the same name; rename one, or give a folder with just one")
        passed_over += [(path, other) for _, other in others]
    if passed_over:
        log.warning("where a document is in several formats only one is read: %s, not %s", *passed_over[0])
    return {name: candidates[0][1] for name, candidates in found.items()}


def _by_name(folder: Path, paths: Iterable[Path], kinds: Sequence[str]) -> dict[str, list[tuple[int, Path]]]:
    found = defaultdict(list)
    for path in paths:
        hidden = any(map(is_clutter, path.relative_to(folder).parts))
        if kind_of(path) in kinds and not hidden and not path.is_dir():
            found[document_name(path)].append((kinds.index(kind_of(path)), path))
    return {name: sorted(found[name]) for name in sorted(found)}


def read_trees(paths: Iterable[Path], format: str | None = None, encoding: str | None = None) -> list[Tree]:
    """A file's only tree is named after the file. Several keep their own names, or else are numbered.

    `format` is for the files whose extension says little: `.txt`, `.xml`, or one that we do not know.
    """
    trees = []
    for path in paths:
        items = list(formats.read_all(path, format if kind_of(path) in ("txt", "cdtb") else None, encoding))
        names = [formats.document_of(item).name for item in items]
        if len(items) == 1:
            names = [document_name(path)]
        elif len(set(names)) < len(names):
            names = [f"{document_name(path)}-{number}" for number in range(1, len(items) + 1)]
        try:
            trees += [formats.as_tree(formats.renamed(item, name)) for item, name in zip(items, names, strict=True)]
        except RstError as error:
            raise RstError(f"{path}: {error}") from error
    return trees
