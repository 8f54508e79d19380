"""Treebanks and plain folders of trees, as train, dev and test partitions."""

from pathlib import Path

from rsttree.corpora import gcdt, gum, plain, rstdt
from rsttree.corpora.corpus import Corpus
from rsttree.errors import RstError

__all__ = ["Corpus", "find_treebank", "load_corpus"]


def load_corpus(path: str | Path, seed: int = 0) -> Corpus:
    """The corpus in a folder, known by its layout. `seed` picks the dev documents where the corpus names none."""
    folder = Path(path)
    if not folder.is_dir():
        raise RstError(f"{folder}: there is no such folder; a corpus is a treebank's folder or a folder of tree files")
    return find_treebank(folder, seed) or plain.load(folder, seed)


def find_treebank(folder: Path, seed: int = 0) -> Corpus | None:
    """The corpus in a folder that is laid out as GUM, GCDT or RST-DT is published."""
    return gum.find(folder) or gcdt.find(folder) or rstdt.find(folder, seed)
