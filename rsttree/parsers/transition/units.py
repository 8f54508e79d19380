"""What the features need to know of a document's EDUs, worked out once so that each question takes constant time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rsttree.core.document import Document
from rsttree.parsers.transition.linear import Floats, keys_of
from rsttree.parsers.transition.system import Part
from rsttree.parsers.transition.words import DOCUMENT, INSIDE, PARAGRAPH, SENTENCE, Breaks, Indices, Words

_CONTENT_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})
_STYLE_CLASSES = ("PRON", "PROPN", "INTJ", "NUM", "AUX", "ADJ")
_CLOSERS = {'"': '"', "(": ")", "[": "]", "（": "）", "「": "」"}
_MOST_WORDS = 60  # of an EDU, that count as its vocabulary


class Arc(NamedTuple):
    """A dependency between words of two EDUs."""

    word: int
    edu: int
    head_edu: int


def edu_words(document: Document, words: Words) -> tuple[Indices, Indices]:
    """Each EDU's first and last word. One that has none of its own takes a neighbour's."""
    starts, ends = np.array(document.edus).T
    first = np.searchsorted(words.lasts, starts).clip(max=len(words) - 1)
    return first, (np.searchsorted(words.firsts, ends) - 1).clip(min=first)


def edu_breaks(document: Document, words: Words) -> Breaks:
    """The widest unit that begins at each EDU."""
    first, _ = edu_words(document, words)
    breaks: Breaks = words.breaks[first] * (np.diff(first, prepend=-1) > 0)
    return breaks


class Units:
    """Lists with one entry an EDU. `breaks` and `enclosures` have one more, for the end of the document."""

    def __init__(self, document: Document, words: Words, with_vectors: bool) -> None:
        self.words, self.count, self.with_vectors = words, len(document.edus), with_vectors
        first, last = edu_words(document, words)
        self.first: list[int] = first.tolist()
        self.last: list[int] = last.tolist()
        self.heads: list[int] = words.heads.tolist()
        self.breaks: list[int] = [*edu_breaks(document, words).tolist(), DOCUMENT]
        opens = [np.array(self.breaks) >= unit for unit in (INSIDE, SENTENCE, PARAGRAPH, DOCUMENT)]
        self._numbers: list[list[int]] = [(flags.cumsum() - 1).tolist() for flags in opens]
        self._edges: list[list[int]] = [np.flatnonzero(flags).tolist() for flags in opens]

        edus = [_Edu(words, self.heads, range(a, b + 1)) for a, b in zip(self.first, self.last, strict=True)]
        self.head_words = [edu.head_words for edu in edus]
        self.subjects, self.tenses = [edu.subject for edu in edus], [edu.tense for edu in edus]
        self.vocabulary = [edu.vocabulary() for edu in edus]
        self.openings = [keys_of(edu.edge("first", edu.span)) for edu in edus]
        self.closings = [keys_of(edu.edge("last", edu.span[::-1])) for edu in edus]
        self.nuclei, self.bags = [keys_of(edu.nucleus()) for edu in edus], [keys_of(edu.bag()) for edu in edus]
        self.style, self.enclosures, self._crossing = _style(words), self._enclosures(), self._crossing_arcs()
        if with_vectors:
            means = [words.states[edu.span.start : edu.span.stop].astype(np.float32).mean(0) for edu in edus]
            self._vector_sums = np.cumsum([np.zeros_like(means[0]), *means], 0, dtype=np.float64)

    def sizes(self, start: int, end: int) -> list[int]:
        """How many EDUs, sentences and paragraphs these EDUs touch."""
        return [numbers[end - 1] - numbers[start] + 1 for numbers in self._numbers[:DOCUMENT]]

    def level(self, start: int, end: int) -> int:
        """The smallest unit that holds these EDUs."""
        _, sentences, paragraphs, _ = self._numbers
        if sentences[start] == sentences[end - 1]:
            return SENTENCE
        return PARAGRAPH if paragraphs[start] == paragraphs[end - 1] else DOCUMENT

    def distances(self, part: Part, unit: int) -> tuple[int, int]:
        """To the edges of a sentence in EDUs, of a paragraph in sentences, or of the document in paragraphs."""
        numbers, edges, steps = self._numbers[unit], self._edges[unit], self._numbers[unit - 1]
        start, end = edges[numbers[part.start]], edges[numbers[part.end - 1] + 1]
        return steps[part.start] - steps[start], steps[end - 1] - steps[part.end - 1]

    def arcs_over(self, edu: int) -> Sequence[Arc]:
        """Those that pass over the start of an EDU."""
        return self._crossing.get(edu, ())

    def vector(self, part: Part) -> Floats:
        """The refined dependency feature: the mean over the part's EDUs of the mean of their words' states."""
        total = self._vector_sums[part.end] - self._vector_sums[part.start]
        mean: Floats = (total / (part.end - part.start)).astype(np.float32)
        return mean

    def _crossing_arcs(self) -> dict[int, list[Arc]]:
        crossing = defaultdict(list)
        edu_of_head = (np.searchsorted(self.first, self.heads, side="right") - 1).tolist()
        for edu, words in enumerate(self.head_words):
            for word in words:
                if self.heads[word] != word and self.words.classes[word] != "PUNCT":
                    for passed in range(min(edu, edu_of_head[word]), max(edu, edu_of_head[word])):
                        crossing[passed + 1].append(Arc(word, edu, edu_of_head[word]))
        return crossing

    def _enclosures(self) -> list[str]:
        """The quotation mark or bracket that is open at the start of each EDU, within its paragraph."""
        marks, opened = [], ""
        for edu in range(self.count):
            opened = opened if self.breaks[edu] < PARAGRAPH else ""
            marks.append(opened[-1:])
            for form in self.words.forms[self.first[edu] : self.last[edu] + 1]:
                if opened and form == _CLOSERS[opened[-1]]:
                    opened = opened[:-1]
                elif form in _CLOSERS:
                    opened = opened[-3:] + form
        return [*marks, ""]


class _Edu:
    """The words of one EDU. `head_words` are governed from outside it, and the first is its main word."""

    def __init__(self, words: Words, heads: Sequence[int], span: range) -> None:
        self.words, self.span = words, span
        outward = [at for at in span if heads[at] == at or heads[at] not in span]
        self.head_words = sorted(outward, key=lambda at: words.classes[at] == "PUNCT")[:3]
        self.main, self.governor = self.head_words[0], heads[self.head_words[0]]
        self.dependents = [at for at in span if heads[at] == self.main != at]
        self.subject = next((words.lemmas[at] for at in self.dependents if "subj" in words.functions[at]), "")
        self.tense = words.tags[next((at for at in self.dependents if words.classes[at] == "AUX"), self.main)]

    def vocabulary(self) -> set[str]:
        return {self.words.lemmas[at] for at in self.span[:_MOST_WORDS] if self.words.classes[at] in _CONTENT_CLASSES}

    def edge(self, side: str, places: range) -> list[str]:
        """The unigram and bigram at one end."""
        lemmas, tags = [self.words.lemmas[at] for at in places[:2]], [self.words.tags[at] for at in places[:2]]
        return [
            f"{side} lemma {lemmas[0]}",
            f"{side} tag {tags[0]}",
            f"{side} lemmas {' '.join(lemmas)}",
            f"{side} tags {' '.join(tags)}",
            f"{side} but one {lemmas[-1]}",
            f"{side} function {self.words.functions[places[0]]} {tags[0]}",
        ]

    def nucleus(self) -> list[str]:
        words, tag = self.words, self.words.tags[self.main]
        names = [
            *self.edge("nucleus", self.span)[:3],
            f"clause {self.subject != ''} {self.tense} {tag}",
            f"main {tag} {words.functions[self.main]}",
            f"governor {words.lemmas[self.governor]}",
        ]
        for at in self.head_words:
            names += f"head {words.lemmas[at]}", f"head tag {words.tags[at]}", f"head function {words.functions[at]}"
        for at in self.dependents:
            names += f"has {words.functions[at]}", f"has {words.functions[at]} {self._outline(at)}"
        return names

    def bag(self) -> list[str]:
        span = self.span[:_MOST_WORDS]
        outline = [self._outline(at) for at in span]
        return sorted({*outline, *map(" ".join, pairwise(outline)), *(self.words.lemmas[at] for at in span)})

    def _outline(self, at: int) -> str:
        """A content word's tag, or a function word itself."""
        return self.words.tags[at] if self.words.classes[at] in _CONTENT_CLASSES else self.words.forms[at].lower()


def _style(words: Words) -> list[str]:
    """How common some classes of word are in the whole document, as a hint of its genre."""
    counts = Counter(words.classes)
    return [f"style {name} {int(20 * (counts[name] / len(words)) ** 0.5)}" for name in _STYLE_CLASSES]
