"""From a document to its words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from rsttree.core.document import Document
from rsttree.parsers.devices import inference
from rsttree.parsers.reading import Reading
from rsttree.parsers.transition.syntax import pipelines
from rsttree.parsers.transition.syntax.networks import DependencyParser, Parsed, Tagged, Tagger, dropout
from rsttree.parsers.transition.syntax.tokens import Token, Tokeniser
from rsttree.parsers.transition.words import (
    DOCUMENT,
    PARAGRAPH,
    SENTENCE,
    Breaks,
    Indices,
    Words,
    read_in_paragraphs,
    words_at,
)

_Given = TypeVar("_Given")
_Made = TypeVar("_Made")

_LONGEST_SENTENCE = 120  # words; a longer one is parsed in pieces, since arcs cost the square of its length
_UNREADABLE = Token(0, 1, "*", True)  # the one word of a text that is all markup or control characters
_PLACES_A_BATCH = 4000  # words and padding


class Analyser:
    """A loaded pipeline. `files` are those that a model folder holds: none, if the pipeline is an official one."""

    def __init__(self, pipeline: Any, files: Mapping[str, Path]) -> None:
        self.processors, self.files, self.fingerprint = pipeline.processors, files, pipelines.fingerprint(pipeline)
        self._tokeniser = Tokeniser(self.processors)
        self._tagger = Tagger(self.processors["pos"], self.processors["lemma"])
        self._parser = DependencyParser(self.processors["depparse"])
        self._remembered: dict[object, Words] | None = None

    @classmethod
    def from_files(cls, files: Mapping[str, Path], device: str) -> Self:
        return cls(pipelines.load_files(files, device), files)

    @classmethod
    def from_official(cls, name: str, device: str) -> Self:
        return cls(pipelines.load_official(name, device), {})

    @property
    def parameters(self) -> int:
        models = [getattr(processor.trainer, "model", None) for processor in self.processors.values()]
        return sum(weights.numel() for model in models if model is not None for weights in model.parameters())

    def __call__(self, document: Document, noise_seed: int | None = None) -> Words:
        """The words of one document, which depend on its paragraphs and any known sentences but not on its EDUs.

        With a seed the networks keep their dropout on, and so err on text that they were trained on as on new text.
        """
        return self.each([document], noise_seed)[0]

    def each(self, documents: Sequence[Document], noise_seed: int | None = None) -> list[Words]:
        """The same for many documents, whose sentences share the networks' batches."""
        known = {} if self._remembered is None else self._remembered
        keys = [(each.text, each.paragraph_starts, each.sentence_starts, noise_seed) for each in documents]
        if new := {key: document for key, document in zip(keys, documents, strict=True) if key not in known}:
            known.update(zip(new, self._analyse(list(new.values()), noise_seed), strict=True))
        return [known[key] for key in keys]

    def knows(self, form: str) -> bool:
        return form.lower() in self.processors["pos"].vocab["word"]

    def remember(self) -> None:
        """Keep every analysis from now on, for training, which reads some documents several times."""
        self._remembered = {}

    def _analyse(self, documents: Sequence[Document], noise_seed: int | None) -> list[Words]:
        readings = [read_in_paragraphs(document.text, document.paragraph_starts) for document in documents]
        size = sum(len(document.text) for document in documents)
        noise = nullcontext() if noise_seed is None else dropout(noise_seed + size, self._tagger, self._parser)
        with inference(), noise:
            tokens = self._tokeniser([reading.text for reading in readings])
            placed = list(map(_place, documents, readings, tokens))
            sentences = [text.forms[start:end] for text in placed for start, end in pairwise(text.edges)]
            lengths = list(map(len, sentences))
            tagged = _in_batches(self._tagger, sentences, lengths)
            parsed = _in_batches(self._parser, tagged, lengths)
        ends = pairwise([0, *accumulate(len(text.edges) - 1 for text in placed)])
        return [_words(text, tagged[a:b], parsed[a:b]) for text, (a, b) in zip(placed, ends, strict=True)]


class _Placed(NamedTuple):
    """A document's tokens, as in `Words`, and the edges of the sentences that the networks are given."""

    firsts: Indices
    lasts: Indices
    breaks: Breaks
    forms: list[str]
    edges: list[int]


def _place(document: Document, reading: Reading, tokens: Sequence[Token]) -> _Placed:
    starts, ends, forms, opens = zip(*(tokens or [_UNREADABLE]), strict=True)
    firsts, lasts = reading.offsets[np.array(starts)], reading.offsets[np.array(ends) - 1]
    breaks = np.array(opens, np.int8) * (not document.sentence_starts)
    for unit, offsets in (SENTENCE, document.sentence_starts), (PARAGRAPH, document.paragraph_starts), (DOCUMENT, [0]):
        breaks[words_at(lasts, offsets)] = unit
    return _Placed(firsts, lasts, breaks, list(forms), _pieces([*np.flatnonzero(breaks).tolist(), len(forms)]))


def _words(text: _Placed, tagged: Sequence[Tagged], parsed: Sequence[Parsed]) -> Words:
    heads = np.concatenate([sentence.heads for sentence in parsed])
    return Words(
        text.firsts,
        text.lasts,
        text.breaks,
        text.forms,
        lemmas=[lemma.lower() for sentence in tagged for lemma in sentence.lemmas],
        classes=[upos for sentence in tagged for upos in sentence.upos],
        tags=[upos if xpos == "_" else xpos for s in tagged for upos, xpos in zip(s.upos, s.xpos, strict=True)],
        functions=[function for sentence in parsed for function in sentence.functions],
        heads=np.where(heads, heads - 1 + np.repeat(text.edges[:-1], np.diff(text.edges)), np.arange(len(heads))),
        states=np.concatenate([sentence.states for sentence in parsed]),
    )


def _in_batches(
    network: Callable[[Sequence[_Given]], Sequence[_Made]], sentences: Sequence[_Given], lengths: Sequence[int]
) -> list[_Made]:
    made: dict[int, _Made] = {}
    for batch in _batches(lengths):
        made.update(zip(batch, network([sentences[index] for index in batch]), strict=True))
    return [made[index] for index in range(len(sentences))]


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    order, first = sorted(range(len(lengths)), key=lambda index: -lengths[index]), 0
    while first < len(order):
        size = _PLACES_A_BATCH // lengths[order[first]]
        yield order[first : first + size]
        first += size


def _pieces(sentence_edges: Sequence[int]) -> list[int]:
    """The edges of the sentences, and of near-equal pieces of any that is too long."""
    edges = [0]
    for start, end in pairwise(sentence_edges):
        count = -((start - end) // _LONGEST_SENTENCE)
        edges += [start + (end - start) * piece // count for piece in range(1, count + 1)]
    return edges
