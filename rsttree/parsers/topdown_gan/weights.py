"""Learned weights as one small safetensors file.

Matrices are stored in 8 bits with a scale for each row. A fine-tuned encoder is stored as its change from the
pretrained one, which is small, so 8 bits hold it closely.
"""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from rsttree.errors import RstError

_SCALE = ":scale"
_SMALLEST_QUANTISED = 10_000


def pretrained_part(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: weight for name, weight in weights.items() if name.startswith("encoder.model.")}


def pack(weights: Mapping[str, Tensor], pretrained: Mapping[str, Tensor]) -> bytes:
    stored = {}
    for name, weight in weights.items():
        change = weight.detach().cpu() - pretrained.get(name, 0)
        if change.dim() == 2 and change.numel() >= _SMALLEST_QUANTISED:
            stored[name + _SCALE] = scale = change.abs().amax(1, keepdim=True).clamp_min(1e-12) / 127
            change = (change / scale).round().to(torch.int8)
        stored[name] = change.contiguous()
    return save(stored)


@torch.no_grad()
def unpack(path: Path, weights: Mapping[str, Tensor]) -> None:
    """Set the weights of a model that has just been built on the pretrained encoder."""
    stored = load_file(path)
    shapes = {name: tensor.shape for name, tensor in stored.items() if not name.endswith(_SCALE)}
    if shapes != {name: weight.shape for name, weight in weights.items()}:
        raise RstError("the weights do not fit the manifest's settings; restore the manifest that was saved with them")
    pretrained = pretrained_part(weights)
    for name, weight in weights.items():
        weight.copy_(stored[name] * stored.get(name + _SCALE, 1) + pretrained.get(name, 0))
