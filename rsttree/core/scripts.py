"""Which writing systems a text uses."""

import unicodedata
from collections import Counter

# A character of these counts as several letters, so that shares of mixed text are roughly shares of its words.
_LETTERS_A_CHARACTER = dict.fromkeys(["Han", "Hiragana", "Katakana", "Hangul"], 3)
_ALIASES = {"Cjk": "Han", "Ideographic": "Han", "Katakana-Hiragana": "Katakana"}


def script_shares(text: str) -> dict[str, float]:
    """The share of the letters in each script, such as Latin, Cyrillic or Han, commonest first."""
    counts: Counter[str] = Counter()
    for character, count in Counter(text).items():
        if character.isalpha():
            plain = unicodedata.normalize("NFKC", character)[0]
            script = unicodedata.name(plain, "unnamed").split()[0].title()
            script = _ALIASES.get(script, script)
            counts[script] += count * _LETTERS_A_CHARACTER.get(script, 1)
    return {script: count / counts.total() for script, count in counts.most_common()}
