"""Sequences of unequal length laid end to end, so that a batch needs no padding.

Layouts and indices are worked out in numpy and only ever sent to the device, so a training step never waits for a GPU.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Indices = NDArray[np.int64]


def upload(array: NDArray[Any], beside: Tensor) -> Tensor:
    """The array on the tensor's device. Booleans and reals take the tensor's type."""
    tensor = torch.from_numpy(np.ascontiguousarray(array))
    tensor = tensor if array.dtype.kind == "i" else tensor.to(beside.dtype)
    if beside.is_cpu:
        return tensor
    return (tensor.pin_memory() if beside.is_cuda else tensor).to(beside.device, non_blocking=True)


def take(table: Tensor, rows: Indices) -> Tensor:
    return table.index_select(0, upload(rows, table))


def put(table: Tensor, rows: Indices, values: Tensor) -> Tensor:
    """A copy of the table with these rows replaced."""
    return table.index_copy(0, upload(rows, table), values)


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
        """One number for each place, as a matrix."""
        height, width = len(self.lengths), int(self.lengths.max())
        return put(values.new_full((height * width,), filler), self.row * width + self.column, values).view(-1, width)

    def sum(self, values: Tensor) -> Tensor:
        return values.new_zeros(len(self.lengths), *values.shape[1:]).index_add(0, upload(self.row, values), values)
