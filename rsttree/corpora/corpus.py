"""A corpus: named partitions that are read when first asked for."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rsttree.core.document import Document
from rsttree.core.tree import Tree
from rsttree.core.words import Word
from rsttree.corpora.syntax import read_words
from rsttree.errors import RstError

ALL = "all"
_USUAL = ("train", "dev", "test")


@dataclass(frozen=True)
class Corpus:
    """`files` lists each partition's files and `read` turns those into named trees. `language` is empty if unknown."""

    name: str
    language: str
    files: Mapping[str, Sequence[Path]] = field(repr=False)
    read: Callable[[Sequence[Path]], list[Tree]] = field(repr=False)
    has_genres: bool = False
    syntax: Path | None = None
    """The folder of the training documents' CoNLL-U files."""
    _trees: dict[str, list[Tree]] = field(default_factory=dict, repr=False, compare=False)

    @property
    def train(self) -> list[Tree]:
        return self.partition("train")

    @property
    def dev(self) -> list[Tree]:
        return self.partition("dev")

    @property
    def test(self) -> list[Tree]:
        """Empty for a folder that has no test partition."""
        return self.partition("test") if self.files.get("test") else []

    def partition(self, name: str) -> list[Tree]:
        """The trees of one partition, or with `all` those of train, dev and test."""
        if name == ALL:
            return [tree for part in _USUAL if self.files.get(part) for tree in self.partition(part)]
        if name not in self._trees:
            trees = self.read(self.files.get(name, []))
            if not trees:
                others = [part for part, files in self.files.items() if files and part != name]
                raise RstError(
                    f"{self.name} has no documents in a {name} partition; add some, or use {', '.join([*others, ALL])}"
                )
            self._trees[name] = trees
        return self._trees[name]

    def words_of(self, document: Document) -> list[Word]:
        """The syntax of a training document. Empty in a corpus without it."""
        return read_words(self.syntax, document) if self.syntax else []

    def genre_of(self, document: str) -> str:
        """The middle of a name such as `GUM_news_iodine`. Empty in a corpus without genres."""
        return document.split("_")[1] if self.has_genres and "_" in document else ""


def hold_out(files: Sequence[Path], seed: int, count: int | None = None) -> dict[str, list[Path]]:
    """Train and dev partitions, with a seeded tenth of the files, or `count` of them, as dev."""
    by_name = sorted(files, key=lambda path: path.name.casefold())
    dev = set(random.Random(seed).sample(by_name, count or max(round(len(files) / 10), 1)))
    return {"train": [path for path in by_name if path not in dev], "dev": [path for path in by_name if path in dev]}
