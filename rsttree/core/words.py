"""The syntax of words, as Universal Dependencies names it, for corpora that have it."""

from typing import NamedTuple


def _numbered(names: str) -> dict[str, int]:
    return {name: number for number, name in enumerate(names.split())}


PARTS_OF_SPEECH = _numbered("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
FUNCTIONS = _numbered(
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated expl fixed "
    "flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root vocative xcomp"
)


class Word(NamedTuple):
    start: int
    pos: str
    function: str
