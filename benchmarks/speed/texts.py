"""Documents of any length, made of a corpus's sentences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, pairwise
from typing import NamedTuple

from rsttree.benchmark.running import WORD
from rsttree.core.document import Document
from rsttree.core.tree import Tree, TreeBuilder

_OVERSHOOT = 1.5


class Passage(NamedTuple):
    text: str
    edus: list[str]
    words: int

    def as_list(self) -> Tree:
        """Its EDUs under one root, for a command that reads them from a tree file."""
        builder = TreeBuilder(Document.from_edus(self.edus))
        if len(self.edus) > 1:
            builder.branch(range(len(self.edus)), "N" * len(self.edus), "joint")
        return builder.build()


def count_words(text: str) -> int:
    return len(WORD.findall(text))


def nearest_in_length(trees: Sequence[Tree], words: int) -> list[Tree]:
    return sorted(trees, key=lambda tree: abs(count_words(tree.text) - words))


def sentences(trees: Iterable[Tree]) -> Iterator[Passage]:
    """Without end, each with the space that follows it."""
    for tree in cycle(trees):
        spans, edus, openings = tree.document.edus, tree.edus, set(tree.document.sentence_starts)
        firsts = [index for index, span in enumerate(spans) if not index or span.start in openings]
        for first, end in pairwise([*firsts, len(spans)]):
            start = spans[first].start
            text = tree.text[start : spans[end].start] if end < len(spans) else tree.text[start:] + "\n\n"
            yield Passage(text, edus[first:end], count_words(text))


def passages(trees: Iterable[Tree], words: int) -> Iterator[Passage]:
    """Runs of whole sentences with that many words, or a few more."""
    text, edus, count = "", [], 0
    for sentence in sentences(trees):
        text, count = text + sentence.text, count + sentence.words
        edus += sentence.edus
        if count >= words:
            if count <= words * _OVERSHOOT:
                yield Passage(text.strip(), edus, count)
            text, edus, count = "", [], 0


def joined(trees: Sequence[Tree]) -> Tree:
    """One long tree, whose root lists these."""
    builder = TreeBuilder(Document.from_edus(edu for tree in trees for edu in tree.edus))
    roots, offset = [], 0
    for tree in trees:
        numbers = list(range(offset, offset := offset + len(tree.document.edus)))
        for node in tree.branches:
            numbers.append(builder.branch([numbers[child] for child in node.children], node.nuclearity, node.relations))
        roots += [numbers[root] for root in tree.roots]
    builder.branch(roots, "N" * len(roots), "joint-other")
    return builder.build()
