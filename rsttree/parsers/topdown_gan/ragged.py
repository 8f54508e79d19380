"""Sequences of unequal length laid end to end, so that a batch needs no padding."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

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

    def run(self, gru: nn.GRU, inputs: Tensor, initial: Tensor | None = None) -> Tensor:
        """The GRU's outputs over each row, from that row's initial state. No row may be empty."""
        longest_first, by_time, back, batch_sizes = self._packing
        state = None if initial is None else initial[longest_first][None]
        outputs: PackedSequence = gru(PackedSequence(inputs[by_time], batch_sizes), state)[0]
        return outputs.data[back]

    @cached_property
    def _packing(self) -> tuple[Indices, Indices, Indices, Tensor]:
        by_time = np.lexsort((-self.lengths[self.row], self.column))
        longest_first = np.argsort(-self.lengths, kind="stable")
        return longest_first, by_time, np.argsort(by_time), torch.from_numpy(np.bincount(self.column))
