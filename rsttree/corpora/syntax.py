"""The syntax of a treebank's words, which a parser may learn beside the trees."""

import re
from pathlib import Path

from rsttree.core.document import Document
from rsttree.core.words import FUNCTIONS, PARTS_OF_SPEECH, Word
from rsttree.files import read_text

_WORD_ROW = re.compile(r"^\d+\t([^\t\n]+)\t[^\t]*\t([^\t]*)(?:\t[^\t]*){3}\t([a-z]*)", re.MULTILINE)
_LONGEST_GAP = 40  # characters that may be passed over after words that the text spells differently
_CHINESE_TREEBANK_TAGS = {
    "ADJ": "JJ VA OD",
    "ADP": "P LC BA LB SB",
    "ADV": "AD",
    "AUX": "VC AS",
    "CCONJ": "CC",
    "DET": "DT",
    "INTJ": "IJ",
    "NOUN": "NN NT M",
    "NUM": "CD",
    "PART": "DEC DEG DER DEV ETC MSP SP",
    "PRON": "PN",
    "PROPN": "NR",
    "PUNCT": "PU",
    "SCONJ": "CS",
    "VERB": "VV VE",
}
_FROM_CHINESE_TREEBANK = {tag: pos for pos, tags in _CHINESE_TREEBANK_TAGS.items() for tag in tags.split()}


def read_words(folder: Path, document: Document) -> list[Word]:
    """The words of the document's CoNLL-U file in the folder, placed in its text. None if there is no such file."""
    path = folder / f"{document.name}.conllu"
    words, position = [], 0
    for form, pos, function in _WORD_ROW.findall(read_text(path)) if path.is_file() else ():
        start = document.text.find(form, position, position + len(form) + _LONGEST_GAP)
        if start >= 0:
            pos = pos if pos in PARTS_OF_SPEECH else _FROM_CHINESE_TREEBANK.get(pos, "X")
            words.append(Word(start, pos, function if function in FUNCTIONS else "dep"))
            position = start + len(form)
    return words
