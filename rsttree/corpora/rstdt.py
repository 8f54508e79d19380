"""The RST Discourse Treebank: its own TRAINING and TEST folders, with 34 seeded training documents as dev."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rsttree.core.tree import Tree
from rsttree.corpora.corpus import Corpus, hold_out
from rsttree.corpora.folders import read_trees, tree_files
from rsttree.corpora.overlay import natural_document, overlay
from rsttree.corpora.plain import partition_folders
from rsttree.files import read_text

_DEV_DOCUMENTS = 34
_MAIN = "RSTtrees-WSJ-main-*"


def find(folder: Path, seed: int) -> Corpus | None:
    """`folder` is the release, its `data` folder, or the main folder within that."""
    main = next(
        (path for pattern in (_MAIN, f"data/{_MAIN}") for path in folder.glob(pattern) if path.is_dir()), folder
    )
    parts = partition_folders(main)
    if parts.keys() != {"train", "test"} or not any(parts["train"].glob("[wW][sS][jJ]_*.[dD][iI][sS]")):
        return None
    training, test = (list(tree_files(parts[name], ["dis"]).values()) for name in ("train", "test"))
    count = _DEV_DOCUMENTS if len(training) > _DEV_DOCUMENTS else None
    return Corpus("RST-DT", "en", {**hold_out(training, seed, count), "test": test}, _read)


def _read(paths: Sequence[Path]) -> list[Tree]:
    return [_over_raw_text(tree, path.with_suffix("")) for path, tree in zip(paths, read_trees(paths), strict=True)]


def _over_raw_text(tree: Tree, raw: Path) -> Tree:
    """The raw text has the true spacing between EDUs. Where it is missing or differs, the tree keeps its own."""
    text = read_text(raw) if raw.is_file() else ""
    if "".join(text.split()) != "".join(tree.text.split()):
        return tree
    paragraphs = [[" ".join(paragraph.split())] for paragraph in re.split(r"\n\s*\n", text.strip())]
    natural = natural_document(paragraphs, tree.document.name)
    return overlay(tree, replace(natural, sentence_starts=()), raw)
