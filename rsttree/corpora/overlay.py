"""Laying a tree that was annotated on tokens over the text as people write it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from rsttree.core.characters import match_texts
from rsttree.core.document import Document, Span
from rsttree.core.tree import Tree


def natural_document(
    paragraphs: Sequence[Sequence[str]], name: str, gap_after: Callable[[str], str] = lambda sentence: " "
) -> Document:
    """An unsegmented document from paragraphs of sentences, with a blank line between paragraphs."""
    text, sentence_starts, paragraph_starts = "", [], []
    for sentences in paragraphs:
        for number, sentence in enumerate(sentences):
            text += gap_after(sentences[number - 1]) if number else "\n\n" if text else ""
            sentence_starts.append(len(text))
            if not number:
                paragraph_starts.append(len(text))
            text += sentence.strip()
    return Document(text, (), tuple(sentence_starts), tuple(paragraph_starts), name)


def overlay(tree: Tree, natural: Document, source: Path) -> Tree:
    """The tree over `natural`, which was read from `source` and has the tree's characters in other spacing."""

    def explain(difference: str) -> str:
        return f"{source}: the text differs from the tree's, {difference}; take both from one release of the corpus"

    match_texts("".join(natural.text.split()), "".join(tree.text.split()), explain)
    moved = dict(zip(_visible(tree.text), _visible(natural.text), strict=True))

    def move(spans: Sequence[Span]) -> tuple[Span, ...]:
        return tuple(Span(moved[start], moved[end - 1] + 1) for start, end in spans)

    signals = tuple(signal._replace(tokens=move(signal.tokens)) for signal in tree.signals)
    return replace(tree, document=replace(natural, edus=move(tree.document.edus)), signals=signals)


def _visible(text: str) -> list[int]:
    return [offset for offset, character in enumerate(text) if not character.isspace()]
