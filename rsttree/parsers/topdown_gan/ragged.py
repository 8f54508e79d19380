"""Sequences of unequal length laid end to end, so that a batch needs no padding."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

Indices = NDArray[np.int64]


class Ragged:
    """The layout of a flat array that holds rows of the given lengths."""

    def __init__(self, lengths: Sequence[int] | Indices) -> None:
        self.lengths: Indices = np.asarray(lengths)
        self.ends: Indices = self.lengths.cumsum()
        self.starts: Indices = self.ends - self.lengths
        self.row: Indices = np.arange(len(self.lengths)).repeat(self.lengths)
        self.column: Indices = np.arange(len(self.row)) - self.starts[self.row]

    def counting_from(self, firsts: Indices) -> Indices:
        """Each row filled with consecutive numbers."""
        return firsts[self.row] + self.column

    def pad(self, values: Tensor, filler: float) -> Tensor:
        padded = values.new_full((len(self.lengths), int(self.lengths.max()), *values.shape[1:]), filler)
        padded[self.row, self.column] = values
        return padded
