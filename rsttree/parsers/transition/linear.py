"""Features as 32-bit keys, and a linear classifier over them that needs only numpy."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint32]
Floats = NDArray[np.float32]

_MIXER = np.uint32(0x9E3779B1)
NO_VECTOR: Floats = np.zeros(0, np.float32)


def keys_of(names: Iterable[str]) -> Keys:
    """Saved weights are found by these keys, so neither this function nor `joined` may ever change."""
    return np.fromiter(map(crc32, map(str.encode, names)), np.uint32)


def joined(first: Keys, second: Keys | np.uint32) -> Keys:
    """The keys of conjunctions of features."""
    mixed = first * _MIXER
    return (mixed ^ (mixed >> 15)) + second


def named(keys: Keys, name: str) -> Keys:
    """The same features in a role or context of their own."""
    return joined(keys, _key_of(name))


@cache
def _key_of(name: str) -> np.uint32:
    return np.uint32(keys_of([name])[0])


class Example(NamedTuple):
    """Sparse features, each worth one over the root of their number, and the refined dependency feature if used."""

    keys: Keys
    vector: Floats = NO_VECTOR


@dataclass(frozen=True)
class Linear:
    """A score for each class. `weights` has a row for each of the sorted `keys`, in units of `scale`."""

    classes: NDArray[np.str_]
    keys: Keys
    weights: NDArray[np.int8]
    scale: Floats
    vector_weights: Floats
    bias: Floats

    @property
    def parameters(self) -> int:
        return self.weights.size + self.vector_weights.size + self.bias.size

    def scores(self, example: Example) -> Floats:
        """An example with a row of keys for each of several items gets a row of scores for each."""
        keys = np.sort(example.keys)  # which halves the time of the search
        rows = self.keys.searchsorted(keys)
        known = (self.keys.take(rows, mode="clip") == keys).astype(np.float32)
        sums = (known[..., None, :] @ self.weights.take(rows, 0, mode="clip").astype(np.float32))[..., 0, :]
        scores: Floats = sums * self.scale / keys.shape[-1] ** 0.5 + example.vector @ self.vector_weights + self.bias
        return scores

    def by_class(self, example: Example) -> dict[str, float]:
        return dict(zip(self.classes.tolist(), self.scores(example).tolist(), strict=True))
