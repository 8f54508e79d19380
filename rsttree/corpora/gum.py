"""GUM, from a clone of its repository: the trees of `rst/rstweb` over the untokenised text of `dep`."""

import re
from collections.abc import Sequence
from pathlib import Path

from rsttree import formats
from rsttree.core.document import Document
from rsttree.core.tree import Tree
from rsttree.corpora.corpus import Corpus
from rsttree.corpora.folders import tree_files
from rsttree.corpora.overlay import natural_document, overlay
from rsttree.errors import RstError, log
from rsttree.files import read_text

_LAYOUT_COMMENT = re.compile(r"^# (?:newpar\b|text = (.*\S))", re.MULTILINE)


def find(folder: Path) -> Corpus | None:
    if not (folder / "splits.md").is_file() or not (folder / "rst" / "rstweb").is_dir():
        return None
    present = tree_files(folder / "rst" / "rstweb")
    files = {}
    for partition, names in _splits(folder / "splits.md").items():
        missing = [name for name in names if name not in present]
        if 0 < len(missing) < len(names):
            log.warning("%s: %d documents of %s have no tree, such as %s", folder, len(missing), partition, missing[0])
        files[partition] = [present[name] for name in names if name in present]
    return Corpus(
        "GUM", "en", files, lambda paths: _read(paths, folder / "dep"), has_genres=True, syntax=folder / "dep"
    )


def _splits(path: Path) -> dict[str, list[str]]:
    sections = re.split(r"^## +(\S+)", read_text(path), flags=re.MULTILINE)[1:]
    if not sections:
        raise RstError(f"{path}: there are no headings such as `## train`; restore GUM's own file")
    return {
        partition: re.findall(r"^\s*\* +(\S+)", body, re.MULTILINE)
        for partition, body in zip(sections[::2], sections[1::2], strict=True)
    }


def _read(paths: Sequence[Path], dep: Path) -> list[Tree]:
    trees = []
    for path in paths:
        source = dep / f"{path.stem}.conllu"
        natural = _natural_text(source)
        if not _is_masked(natural.text):
            trees.append(overlay(formats.read(path), natural, source))
    if masked := len(paths) - len(trees):
        log.warning("GUM: left out %d Reddit documents, whose text is masked with underscores", masked)
    return trees


def _is_masked(text: str) -> bool:
    return 2 * text.count("_") > len("".join(text.split()))


def _natural_text(path: Path) -> Document:
    """Only the comment lines are read, which takes a fraction of the time that the tokens would."""
    paragraphs: list[list[str]] = [[]]
    for sentence in _LAYOUT_COMMENT.findall(read_text(path)):
        if sentence:
            paragraphs[-1].append(sentence)
        else:
            paragraphs.append([])
    if not any(paragraphs):
        raise RstError(f"{path}: there are no `# text =` lines; restore GUM's own file")
    return natural_document(paragraphs, path.stem)
