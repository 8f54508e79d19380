"""EDU boundaries from syntax: a linear SVM decides at each word inside a sentence."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from rsttree.core.document import Document
from rsttree.parsers.reading import with_markup
from rsttree.parsers.transition.linear import Example, Floats, Keys, Linear, joined, keys_of
from rsttree.parsers.transition.units import edu_breaks, edu_words
from rsttree.parsers.transition.words import PARAGRAPH, Indices, Words

OPENS, CONTINUES = "opens", "continues"
_EAGERNESS = 0.15  # boundaries are rare, so an SVM finds too few
_WORDS_AT_ONCE = 20_000

# Each feature joins attributes of words, each found by its offset or by its place in the syntax: see `_landmarks`.
_TEMPLATES = """
form:-2 form:-1 form:0 form:1 form:2 tag:-2 tag:-1 tag:0 tag:1 tag:2 function:-1 function:0 function:1
form:-1+form:0 form:0+form:1 form:-2+form:-1 tag:-1+tag:0 tag:0+tag:1 form:-1+tag:0 tag:-1+form:0 form:0+tag:1
tag:-2+tag:-1+tag:0 tag:-1+tag:0+tag:1 tag:0+tag:1+tag:2 tag:-2+form:-1+tag:0 lemma:-1+tag:0 lemma:-2+form:-1
function:-1+function:0 form:0+function:0 spacing:0+form:-1 spacing:0+form:0 spacing:0+spacing:1+tag:0+tag:-1
function:opened function:opened+tag:opened function:opened+form:0 function:opened+form:-1 function:opened+shape:opened
function:opened+tag:opened+form:0 function:opened+lemma:governor function:opened+tag:governor+tag:opened
function:opened+shape:opened+form:0 function:opened+shape:opened+tag:-1 function:opened+size:opened
function:opened+shape:opened+lemma:governor function:opened+shape:opened+shape:governor lemma:opened+form:0
function:closed function:closed+tag:closed function:closed+shape:closed function:closed+form:-1
function:closed+function:opened function:closed+shape:closed+form:-1+function:opened function:closed+size:closed
function:clause+form:-1 function:clause+function:opened+form:-1 function:clause+tag:0 function:clause+shape:clause
function:next+shape:next+form:0 function:next+form:0+spacing:0
lemma:verb+function:opened lemma:verb+tag:0 lemma:verb+form:0 distance:verb+tag:0+tag:-1 distance:verb+form:-1
tag:coming+distance:coming+form:0 tag:coming+function:coming+form:0 tag:coming+function:coming+form:-1
function:verb+function:coming+form:-1 function:verb+function:coming+tag:0 place:0+form:-1 place:0+function:opened
""".split()  # noqa: SIM905
_PARTS = [[tuple(term.split(":")) for term in template.split("+")] for template in _TEMPLATES]
_TERMS = sorted({term for terms in _PARTS for term in terms})
_PLACES = {where for _, where in _TERMS}
_TERMS_IN_TURN = np.array(
    list(zip_longest(*([_TERMS.index(term) for term in terms] for terms in _PARTS), fillvalue=-1))
)
_TEMPLATE_KEYS = keys_of(_TEMPLATES)


class _Attributes:
    """The features of a document's words, made for many words at once."""

    def __init__(self, words: Words) -> None:
        self._words, self._all = words, np.arange(len(words))
        self._sentence = np.cumsum(words.breaks > 0)
        lefts, rights = _extents(words)
        self._landmarks = _landmarks(words, lefts, rights)
        self._columns = {
            "form": keys_of(form.lower() for form in words.forms),
            "lemma": keys_of(words.lemmas),
            "tag": keys_of(words.tags),
            "function": keys_of(words.functions),
            "shape": keys_of(_clause_shapes(words)),
            "spacing": (words.firsts - np.roll(words.lasts, 1) > 1).astype(np.uint32),
            "size": _buckets(rights - lefts),
            "place": _buckets(self._all - np.searchsorted(self._sentence, self._sentence)),
        }

    def keys(self, rows: Indices) -> Keys:
        """A row of keys for each of these words."""
        targets = {where: self._targets(where, rows) for where in _PLACES}
        values = np.stack([self._look_up(attribute, rows, *targets[where]) for attribute, where in _TERMS], 1)
        keys = np.tile(_TEMPLATE_KEYS, (len(rows), 1))
        for terms in _TERMS_IN_TURN:
            keys = np.where(terms < 0, keys, joined(keys, values[:, terms]))
        return keys

    def _targets(self, where: str, rows: Indices) -> tuple[Indices, NDArray[np.bool_]]:
        """The word at that place from each of these, and whether there is one in the sentence."""
        targets = self._landmarks[where][rows] if where in self._landmarks else rows + int(where)
        inside = np.minimum(np.maximum(targets, 0), len(self._words) - 1)
        return inside, (targets == inside) & (self._sentence[inside] == self._sentence[rows])

    def _look_up(self, attribute: str, rows: Indices, targets: Indices, exist: NDArray[np.bool_]) -> Keys:
        values = _buckets(abs(targets - rows)) if attribute == "distance" else self._columns[attribute][targets]
        found: Keys = values * exist
        return found


def _buckets(counts: Indices) -> Keys:
    buckets: Keys = (1 + np.ceil(np.log2(counts + 1)).clip(max=5)).astype(np.uint32)
    return buckets


def _extents(words: Words) -> tuple[Indices, Indices]:
    """The first and last word under each word, punctuation aside."""
    lefts, rights = np.arange(len(words)), np.arange(len(words))
    below = above = np.flatnonzero(np.array(words.classes) != "PUNCT")
    while len(below):
        going_on = words.heads[above] != above
        below, above = below[going_on], words.heads[above[going_on]]
        np.minimum.at(lefts, above, below)
        np.maximum.at(rights, above, below)
    return lefts, rights


def _landmarks(words: Words, lefts: Indices, rights: Indices) -> dict[str, Indices]:
    """For each word, the words that tell most about the boundary before it, or -1.

    `opened` heads the widest phrase that begins here, under `governor`; `next` is the same for the following word.
    `closed` heads the widest phrase that has just ended, and `clause` the narrowest such phrase that has a verb for
    its head. `verb` and `coming` are the nearest verbs behind and ahead.
    """
    everyone, classes = np.arange(len(words)), np.array(words.classes)
    is_verb = np.isin(classes, ["VERB", "AUX"])
    by_size = np.argsort(rights - lefts, kind="stable")
    clauses = by_size[is_verb[by_size]][::-1]
    opened, closed, clause = (np.full(len(words), -1) for _ in range(3))
    opened[lefts[by_size]], closed[rights[by_size]], clause[rights[clauses]] = by_size, by_size, clauses

    def latest(chosen: np.ndarray) -> Indices:
        return np.concatenate([[-1], np.maximum.accumulate(np.where(chosen, everyone, -1))[:-1]])

    previous = latest(classes != "PUNCT")
    return {
        "opened": opened,
        "next": np.roll(opened, -1),
        "governor": np.where(opened < 0, -1, words.heads[opened]),
        "closed": np.where(previous < 0, -1, closed[previous]),
        "clause": np.where(previous < 0, -1, clause[previous]),
        "verb": latest(is_verb),
        "coming": np.minimum.accumulate(np.where(is_verb, everyone, len(words))[::-1])[::-1],
    }


def _clause_shapes(words: Words) -> Iterator[str]:
    """Whether each word is a verb, and which of the dependents that make a clause it has."""
    dependents: list[set[str]] = [set() for _ in range(len(words))]
    for head, function in zip(words.heads.tolist(), words.functions, strict=True):
        if (kind := function.partition(":")[0]) in ("nsubj", "cop", "aux", "mark", "ccomp", "obj"):
            dependents[head].add(kind)
    return (f"{name == 'VERB'} {sorted(kinds)}" for name, kinds in zip(words.classes, dependents, strict=True))


def examples(document: Document, words: Words) -> Iterator[tuple[Example, str]]:
    """What a document with EDUs teaches."""
    rows = np.flatnonzero(words.breaks == 0)
    opens = np.isin(rows, edu_words(document, words)[0])
    for keys, answer in zip(_Attributes(words).keys(rows), opens, strict=True):
        yield Example(keys), OPENS if answer else CONTINUES


def opening_scores(segmenter: Linear, words: Words) -> Floats:
    """Above zero for the words that open an EDU."""
    scores = np.full(len(words), -1, np.float32)
    if OPENS in segmenter.classes:
        attributes, column = _Attributes(words), segmenter.classes.tolist().index(OPENS)
        for rows in np.array_split(np.arange(len(words)), 1 + len(words) // _WORDS_AT_ONCE):
            scores[rows] = segmenter.scores(Example(attributes.keys(rows)))[:, column] + _EAGERNESS
    scores[words.breaks > 0] = 1
    return scores


def cut(document: Document, words: Words, scores: Floats) -> Document:
    """The document with an EDU for each word that opens one."""
    opening = np.flatnonzero((scores > 0) & (words.breaks < PARAGRAPH) & (words.firsts > np.roll(words.lasts, 1)))
    gaps = zip(words.lasts[opening - 1].tolist(), words.firsts[opening].tolist(), strict=True)
    cuts = [with_markup(document.text, *gap) for gap in gaps]
    return document.cut_at([*cuts, *document.paragraph_starts, *document.sentence_starts])


def with_sentences(document: Document, words: Words) -> Document:
    if document.sentence_starts:
        return document
    opening = {edu.start for edu, unit in zip(document.edus, edu_breaks(document, words), strict=True) if unit}
    known = {edu.start for edu in document.edus}.intersection(document.paragraph_starts)
    return replace(document, sentence_starts=tuple(sorted(opening | known)))
