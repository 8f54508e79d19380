"""A linear layer of the encoder, with or without a low-rank adapter, run in the quickest way that its use allows."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from rsttree.parsers.topdown_gan import int8


class Adapter(nn.Module):
    """A learned change of low rank to a frozen layer (LoRA, Hu et al. 2022)."""

    def __init__(self, outputs: int, inputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))


class Dense:
    """One product for several layers that read the same input. Their weights stay in the modules given."""

    def __init__(self, *layers: nn.Linear, after_gelu: bool = False) -> None:
        self.layers, self.after_gelu = layers, after_gelu
        self.adapter: Adapter | None = None
        self._run: Callable[[Tensor], Tensor] | None = None
        self._learning = False

    def __getstate__(self) -> dict[str, object]:
        """Packed weights cannot be copied to another process."""
        return vars(self) | {"_run": None}

    def adapt(self, rank: int) -> Adapter:
        self.adapter = Adapter(sum(layer.out_features for layer in self.layers), self.layers[0].in_features, rank)
        return self.adapter

    def reset(self, learning: bool) -> None:
        """The next call runs exactly, and its input is taken as typical of those to come."""
        self._run, self._learning = None, learning

    def __call__(self, inputs: Tensor) -> Tensor:
        if self._run is None:
            return self._settle(inputs)
        outputs = self._run(inputs)
        if self._learning and self.adapter:
            low = F.linear(inputs, self.adapter.down).flatten(0, -2)
            outputs = torch.addmm(outputs.flatten(0, -2), low, self.adapter.up.T).view_as(outputs)
        return outputs

    def _settle(self, sample: Tensor) -> Tensor:
        weight, bias = self._joined()
        if self.adapter and not self._learning:
            weight = torch.addmm(weight, self.adapter.up, self.adapter.down)
        if self._learning and self.layers[0].weight.requires_grad:
            self._run = lambda inputs: F.linear(inputs, *self._joined())
        elif int8.is_quicker(weight.device):
            kind = int8.Int8Passage if self._learning and self.adapter else int8.Int8Linear
            self._run = kind(weight, bias, None if self.after_gelu else sample.flatten(0, -2).median(0).values)
        else:
            self._run = partial(F.linear, weight=weight, bias=bias)
        return F.linear(sample, weight, bias)

    def _joined(self) -> tuple[Tensor, Tensor]:
        if len(self.layers) == 1:
            return self.layers[0].weight, self.layers[0].bias
        return torch.cat([layer.weight for layer in self.layers]), torch.cat([layer.bias for layer in self.layers])
