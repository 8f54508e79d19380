"""A GRU over ragged rows, with a quick gradient on the CPU.

There, PyTorch works out the weights' gradient anew at every time step, which takes most of a training step. So in
training we take the states from PyTorch, redo all the steps at once from their known predecessors, and go back
through time only for the states' own gradient.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import PackedSequence

from rsttree.parsers.topdown_gan.ragged import Indices, Ragged, take


def run_gru(gru: nn.GRU, layout: Ragged, inputs: Tensor, initial: Tensor | None = None) -> Tensor:
    """A one-layer GRU's outputs over each row, none of them empty. Only a one-way GRU takes `initial` states."""
    if not inputs.is_cpu or not torch.is_grad_enabled():
        return _run_packed(gru, layout, inputs, initial)
    with torch.no_grad():
        states = _run_packed(gru, layout, inputs, initial).split(gru.hidden_size, dim=1)
    if initial is None:
        initial = inputs.new_zeros(len(layout.lengths), gru.hidden_size)
    outputs = []
    for known, weights, step in zip(states, gru.all_weights, (1, -1), strict=False):
        time = layout.column if step == 1 else layout.lengths[layout.row] - 1 - layout.column
        previous = torch.where(torch.from_numpy(time == 0)[:, None], take(initial, layout.row), known.roll(step, 0))
        outputs.append(_all_steps(inputs, previous, weights, _by_time(layout, time), np.bincount(time).tolist()))
    return torch.cat(outputs, dim=1)


def final_states(layout: Ragged, outputs: Tensor) -> Tensor:
    """The state in which each direction of a BiGRU ends each row."""
    forwards, backwards = outputs.chunk(2, dim=1)
    return torch.cat([take(forwards, layout.ends - 1), take(backwards, layout.starts)], dim=1)


def _run_packed(gru: nn.GRU, layout: Ragged, inputs: Tensor, initial: Tensor | None = None) -> Tensor:
    order = _by_time(layout, layout.column)
    state = None if initial is None else take(initial, np.argsort(-layout.lengths, kind="stable"))[None]
    packed = PackedSequence(take(inputs, order), torch.from_numpy(np.bincount(layout.column)))
    return take(gru(packed, state)[0].data, np.argsort(order))


def _by_time(layout: Ragged, time: Indices) -> Indices:
    """All first steps, then all second steps, and so on; the longest row first in each."""
    return np.lexsort((-layout.lengths[layout.row], time))


def _all_steps(
    inputs: Tensor, previous: Tensor, weights: list[nn.Parameter], order: Indices, sizes: list[int]
) -> Tensor:
    input_weight, state_weight, input_bias, state_bias = weights
    input_reset, input_keep, input_new = F.linear(inputs, input_weight, input_bias).chunk(3, dim=1)
    state_reset, state_keep, state_new = F.linear(previous, state_weight, state_bias).chunk(3, dim=1)
    reset, keep = (input_reset + state_reset).sigmoid(), (input_keep + state_keep).sigmoid()
    new = (input_new + reset * state_new).tanh()

    def add_later_steps(gradient: Tensor) -> Tensor:
        via_new = (1 - keep) * (1 - new**2) * reset
        slopes = torch.stack([via_new * state_new * (1 - reset), (previous - new) * keep * (1 - keep), via_new], dim=1)
        total = gradient[order]
        steps = list(zip(total.split(sizes), slopes[order].split(sizes), keep[order].split(sizes), strict=True))
        for (earlier, _, _), (later, slope, kept) in zip(steps[-2::-1], steps[:0:-1], strict=True):
            earlier[: len(later)].addcmul_(later, kept).addmm_((later[:, None] * slope).flatten(1), state_weight)
        return total[np.argsort(order)]

    outputs = new + keep * (previous - new)
    outputs.register_hook(add_later_steps)
    return outputs
