"""Words and sentence starts from Stanza's tokeniser."""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from rsttree.parsers.reading import UNSPACED_SCRIPT

_LONGEST_WORD = 40
_STRETCHES_AT_ONCE, _STRETCHES_A_BATCH = 1024, 64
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
        self._steps[0].trainer.args["batch_size"] = _STRETCHES_A_BATCH
        self._reads_unspaced = len(UNSPACED_SCRIPT.findall("".join(self._steps[0].vocab))) >= _FEWEST_UNSPACED

    def __call__(self, texts: Sequence[str]) -> list[list[Token]]:
        """The tokens of each text. A blank line always ends a sentence, so the texts are read as one."""
        found: list[list[Token]] = [[] for _ in texts]
        offsets = [0, *accumulate(len(text) + 2 for text in texts)]
        for start, end, form, opens in self._in_blocks("\n\n".join(texts)):
            number = bisect(offsets, start) - 1
            found[number].append(Token(start - offsets[number], end - offsets[number], form, opens))
        return found

    def _in_blocks(self, text: str) -> Iterator[Token]:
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
        if not UNSPACED_SCRIPT.search(text, max(token.start - 1, 0), token.end):
            yield token
            continue
        for match in _CHARACTER_OR_RUN.finditer(text, token.start, token.end):
            before = text[max(match.start() - 1, 0) : match.start()]
            opens = token.opens_sentence and match.start() == token.start
            yield Token(*match.span(), match[0], before in "。！？" if UNSPACED_SCRIPT.match(before) else opens)
