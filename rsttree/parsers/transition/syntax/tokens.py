"""Words and sentence starts from Stanza's tokeniser."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from rsttree.parsers.reading import UNSPACED_SCRIPT

_LONGEST_WORD = 40
_STRETCHES_AT_ONCE = 256
_FEWEST_UNSPACED = 500  # a tokeniser for Chinese or Japanese knows more of their characters than this
_CHARACTER_OR_RUN = re.compile(rf"{UNSPACED_SCRIPT.pattern}|(?:(?!{UNSPACED_SCRIPT.pattern})\S)+")


class Token(NamedTuple):
    start: int
    end: int
    form: str
    opens_sentence: bool


class Tokeniser:
    def __init__(self, processors: Mapping[str, Any]) -> None:
        self._steps = [processors[name] for name in ("tokenize", "mwt") if name in processors]
        self._steps[0].trainer.args["batch_size"] = _STRETCHES_AT_ONCE
        self._reads_unspaced = len(UNSPACED_SCRIPT.findall("".join(self._steps[0].vocab))) >= _FEWEST_UNSPACED

    def __call__(self, text: str) -> Iterator[Token]:
        """A blank line always ends a sentence."""
        stretches, offset = text.split("\n\n"), 0
        for first in range(0, len(stretches), _STRETCHES_AT_ONCE):
            block = "\n\n".join(stretches[first : first + _STRETCHES_AT_ONCE])
            tokens = self._tokens(block)
            if not self._reads_unspaced and UNSPACED_SCRIPT.search(block):
                tokens = _by_character(block, tokens)
            for start, end, form, opens in tokens:
                yield Token(start + offset, end + offset, form[:_LONGEST_WORD], opens)
            offset += len(block) + 2

    def _tokens(self, text: str) -> Iterator[Token]:
        """The words of a multi-word token share its place."""
        document: Any = text
        for step in self._steps:
            document = step.process(document)
        for word in document.iter_words():
            yield Token(word.parent.start_char, word.parent.end_char, word.text, word.id == 1)


def _by_character(text: str, tokens: Iterator[Token]) -> Iterator[Token]:
    """For a tokeniser that cannot read unspaced scripts: each character is a word, and stops end sentences."""
    for token in tokens:
        for match in _CHARACTER_OR_RUN.finditer(text, token.start, token.end):
            before = text[max(match.start() - 1, 0) : match.start()]
            opens = token.opens_sentence and match.start() == token.start
            yield Token(*match.span(), match[0], before in "。！？" if UNSPACED_SCRIPT.match(before) else opens)
