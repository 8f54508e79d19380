"""GCDT, from a clone of its repository: the trees of `data/rs3` over the unspaced text of `data/xml`."""

import re
from collections.abc import Sequence
from pathlib import Path

from rsttree.core.characters import unescape
from rsttree.core.document import Document
from rsttree.core.tree import Tree
from rsttree.corpora.corpus import Corpus
from rsttree.corpora.folders import read_trees, tree_files
from rsttree.corpora.overlay import natural_document, overlay
from rsttree.files import read_text

_TAG_LINE = re.compile(r"</?[a-z]+( .*)?>")  # not every file is well-formed XML, but each tag has a line to itself
_NEEDS_NO_GAP = tuple("。！？；…”’」』）")


def find(folder: Path) -> Corpus | None:
    data = folder / "data" if (folder / "data").is_dir() else folder
    if not any(data.glob("rs3/*/gcdt_*")) or not (data / "xml").is_dir():
        return None
    parts = [data / "rs3" / name for name in ("train", "dev", "test", "double")]
    files = {part.name: list(tree_files(part).values()) for part in parts if part.is_dir()}
    return Corpus(
        "GCDT", "zh", files, lambda paths: _read(paths, data / "xml"), has_genres=True, syntax=data / "conllu" / "train"
    )


def _read(paths: Sequence[Path], xml: Path) -> list[Tree]:
    trees = []
    for path, spaced in zip(paths, read_trees(paths), strict=True):
        source = xml / path.parent.name.replace("double", "test") / f"{path.stem}.xml"
        unescaped = Tree(Document.from_edus(map(unescape, spaced.edus)), spaced.nodes)
        trees.append(overlay(unescaped, _natural_text(source), source))
    return trees


def _natural_text(path: Path) -> Document:
    """A line is a sentence. Blank lines and tags separate paragraphs."""
    paragraphs: list[list[str]] = [[]]
    for line in map(str.strip, read_text(path).splitlines()):
        if line and not _TAG_LINE.fullmatch(line):
            paragraphs[-1].append(unescape(line))
        else:
            paragraphs.append([])
    return natural_document(paragraphs, path.stem, lambda before: "" if before.endswith(_NEEDS_NO_GAP) else "\n")
