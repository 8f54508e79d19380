"""From a document to its words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np

from rsttree.core.document import Document
from rsttree.parsers.devices import inference
from rsttree.parsers.transition.syntax import pipelines
from rsttree.parsers.transition.syntax.networks import DependencyParser, Tagger, dropout
from rsttree.parsers.transition.syntax.tokens import Token, Tokeniser
from rsttree.parsers.transition.words import DOCUMENT, PARAGRAPH, SENTENCE, Words, read_in_paragraphs, words_at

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
        self._analyse = self._analyse_anew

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
        return self._analyse(document.text, document.paragraph_starts, document.sentence_starts, noise_seed)

    def knows(self, form: str) -> bool:
        return form.lower() in self.processors["pos"].vocab["word"]

    def remember(self) -> None:
        """Keep every analysis from now on, for training, which reads some documents several times."""
        self._analyse = cache(self._analyse_anew)

    def _analyse_anew(
        self, text: str, paragraph_starts: Sequence[int], sentence_starts: Sequence[int], noise_seed: int | None
    ) -> Words:
        reading = read_in_paragraphs(text, paragraph_starts)
        noise = nullcontext() if noise_seed is None else dropout(noise_seed + len(text), self._tagger, self._parser)
        with inference(), noise:
            starts, ends, forms, opens = zip(*(list(self._tokeniser(reading.text)) or [_UNREADABLE]), strict=True)
            firsts, lasts = reading.offsets[np.array(starts)], reading.offsets[np.array(ends) - 1]
            breaks = np.array(opens, np.int8) * (not sentence_starts)
            for unit, offsets in (SENTENCE, sentence_starts), (PARAGRAPH, paragraph_starts), (DOCUMENT, [0]):
                breaks[words_at(lasts, offsets)] = unit
            edges = _pieces([*np.flatnonzero(breaks).tolist(), len(forms)])
            lengths = np.diff(edges).tolist()
            tagged = _in_batches(self._tagger, [forms[start:end] for start, end in pairwise(edges)], lengths)
            parsed = _in_batches(self._parser, tagged, lengths)
        heads = np.concatenate([sentence.heads for sentence in parsed])
        return Words(
            firsts,
            lasts,
            breaks,
            forms=list(forms),
            lemmas=[lemma.lower() for sentence in tagged for lemma in sentence.lemmas],
            classes=[upos for sentence in tagged for upos in sentence.upos],
            tags=[upos if xpos == "_" else xpos for s in tagged for upos, xpos in zip(s.upos, s.xpos, strict=True)],
            functions=[function for sentence in parsed for function in sentence.functions],
            heads=np.where(heads, heads - 1 + np.repeat(edges[:-1], lengths), np.arange(len(forms))),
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
