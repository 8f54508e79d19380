"""The lines of CoNLL-U as sentences of surface tokens, as leniently as DISRPT's editions need.

They have rows of nine columns and tokens that hold spaces, so rows are split at tabs and nothing else.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rsttree.errors import RstError
from rsttree.formats.edus import split_lines

_ID = re.compile(r"(\d+)(?:-(\d+)|(\.\d+))?")
_COMMENT = re.compile(r"#\s*(newdoc|newpar|sent_id|sentences|text)(?:[ _]id)?\s*(?:=(.*))?", re.IGNORECASE)
_FEWEST_COLUMNS = 9


class Token(NamedTuple):
    """A word, or with `last` above `first` a multiword token. The keys of `misc` are in lower case."""

    line: int
    first: int
    last: int
    form: str
    misc: dict[str, str]

    @property
    def opens_edu(self) -> bool:
        return "discourse" in self.misc or self._has("beginseg", "yes") or self._has("seg", "b-seg")

    @property
    def space_after(self) -> str:
        return "" if self._has("spaceafter", "no") else " "

    def _has(self, key: str, value: str) -> bool:
        return self.misc.get(key, "").lower() == value


@dataclass
class Sentence:
    comments: dict[str, str]
    tokens: list[Token] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The `# text` comment if it agrees with the tokens, else the tokens with their spaces."""
        spelled = "".join(token.form + token.space_after for token in self.tokens).strip()
        stated = self.comments.get("text", "")
        return stated if "".join(stated.split()) == "".join(spelled.split()) else spelled

    def tokens_in(self, text: str) -> Iterator[tuple[int, Token]]:
        """Each token with its offset in the sentence's text."""
        visible = [offset for offset, character in enumerate(text) if not character.isspace()]
        position = 0
        for token in self.tokens:
            yield visible[position], token
            position += len("".join(token.form.split()))


def read_sentences(text: str) -> Iterator[Sentence]:
    """A sentence begins where the numbering does, so blank lines that were added or lost change nothing."""
    comments: dict[str, str] = {}
    sentence = Sentence({})
    for number, line in enumerate(map(str.strip, split_lines(text)), 1):
        if comment := _COMMENT.fullmatch(line):
            comments[comment[1].lower()] = (comment[2] or "").strip()
        elif line and not line.startswith("#") and (token := _token(line, number)):
            if not sentence.tokens or comments or _restarts(sentence.tokens[-1], token):
                yield from _finished(sentence)
                sentence, comments = Sentence(comments), {}
            sentence.tokens.append(token)
    yield from _finished(sentence)


def _token(line: str, number: int) -> Token | None:
    """None for an empty node, which has no text."""
    columns = line.split("\t")
    index = _ID.fullmatch(columns[0].strip())
    if not index or len(columns) < _FEWEST_COLUMNS or not columns[1].strip():
        raise RstError(f"line {number}: expected a token's number, its text and eight more columns, separated by tabs")
    if index[3]:
        return None
    pairs = (pair.partition("=") for pair in columns[-1].split("|"))
    misc = {key.strip().lower(): value.strip() for key, _, value in pairs}
    return Token(number, int(index[1]), int(index[2] or index[1]), columns[1].strip(), misc)


def _restarts(before: Token, token: Token) -> bool:
    return token.first < before.first or (token.first == before.first == before.last)


def _finished(sentence: Sentence) -> Iterator[Sentence]:
    """The sentence, unless it is empty, with each multiword token and its words reduced to one layer."""
    groups: list[list[Token]] = []
    for token in sentence.tokens:
        if groups and token.last <= groups[-1][0].last:
            groups[-1].append(token)
        else:
            groups.append([token])
    if groups:
        yield Sentence(sentence.comments, [token for whole, *words in groups for token in _surface(whole, words)])


def _surface(whole: Token, words: list[Token]) -> list[Token]:
    """A multiword token as written, with its first word's mark, unless an EDU begins inside it."""
    spacing = {"spaceafter": whole.misc.get("spaceafter", "")}
    if not words:
        return [whole]
    first = whole if whole.opens_edu else words[0]
    if not any(word.opens_edu for word in words[1:]):
        return [whole._replace(line=first.line, misc=words[0].misc | first.misc | spacing)]
    inside = {"spaceafter": "no"} if "".join(word.form for word in words) == whole.form else {}
    words = [words[0]._replace(misc=words[0].misc | first.misc | {"spaceafter": ""}), *words[1:]]
    return [word._replace(misc=word.misc | (spacing if word is words[-1] else inside)) for word in words]
