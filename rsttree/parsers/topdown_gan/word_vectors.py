"""Word vectors from a GloVe or word2vec text file, with a tokeniser for their vocabulary."""

import re
from pathlib import Path

import numpy as np
import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from torch import nn

from rsttree.errors import RstError
from rsttree.files import read_lines
from rsttree.parsers.protocol import Pretrained
from rsttree.parsers.topdown_gan.pretrained import check_unchanged

_WORD2VEC_HEADER = re.compile(r"\d+ \d+")


def load_word_vectors(source: Pretrained) -> tuple[Tokenizer, nn.Embedding]:
    """Row 0, all zeros, stands for what the file lacks. A word that it lacks, or unspaced text, is cut into the
    longest words that it has."""
    check_unchanged(source)
    vectors = _read(Path(source.name))
    table = np.stack([np.zeros_like(next(iter(vectors.values()))), *vectors.values()])
    # A score below zero makes every extra word cost, so the fewest words win.
    tokenizer = Tokenizer(models.Unigram([(" ", -1.0), *((word, -1.0) for word in vectors)], unk_id=0))
    if 100 * sum(word != word.lower() for word in vectors) < len(vectors):
        tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"n't|'?\w+?(?=n't|\b)|\S"), "removed", invert=True)
    return tokenizer, nn.Embedding.from_pretrained(torch.from_numpy(table))


def _read(path: Path) -> dict[str, np.ndarray]:
    vectors: dict[str, np.ndarray] = {}
    size = 0
    with path.open("rb") as file:
        for number, line in enumerate(map(str.rstrip, read_lines(file, "utf-8")), 1):
            if not line or (not vectors and _WORD2VEC_HEADER.fullmatch(line)):
                continue
            size = size or len(re.split("[ \t]+", line)) - 1
            word, *numbers = line.replace("\t", " ").rsplit(" ", size)  # a word may hold spaces
            try:
                vector = np.array(numbers, dtype=np.float32).reshape(max(size, 1))
            except ValueError:
                raise RstError(
                    f"{path}: line {number}: expected a word and its numbers, as many as on the first line; "
                    "use the text form of GloVe or word2vec"
                ) from None
            vectors.setdefault(word.encode(errors="replace").decode(), vector)
    if not vectors:
        raise RstError(f"{path}: there are no word vectors in it; use the text form of GloVe or word2vec")
    return vectors
