"""Matrix products in 8-bit integers, on oneDNN, which picks AVX2, VNNI or AMX kernels to suit the processor.

Each row of the input has a scale of its own and integer sums are exact, so a row's result never depends on the others.
"""

import os
from typing import Any

import torch
from torch import Tensor

_LEAST_GELU = -0.17
_TINY = 1e-20


def wants_fp32() -> bool:
    return os.environ.get("RSTTREE_FP32", "0") not in ("", "0")


def is_quicker(device: torch.device) -> bool:
    has_kernels = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return device.type == "cpu" and has_kernels and not wants_fp32()


class Int8Linear:
    """`F.linear` with fixed weights.

    A few features of an encoder lie far from zero in every row, and would leave the rest few levels. So the input is
    rounded as its distance from `centre`. With no centre it must be a GELU's output, and is measured from the least.
    """

    def __init__(self, weight: Tensor, bias: Tensor, centre: Tensor | None) -> None:
        self.centre = centre
        self.bias = bias + (_LEAST_GELU * weight.sum(1) if centre is None else weight @ centre)
        # AVX2 adds each two neighbouring products in 16 bits, so neighbouring weights must not add up to more than 128.
        reach = torch.maximum(_largest(weight), _largest(weight[:, 1:] + weight[:, :-1]))
        scales = reach.clamp_min(_TINY) / 127
        self.packed = torch.ops.onednn.qlinear_prepack((weight / scales).round_().to(torch.int8), None)
        self.scales, self.zeros = scales[:, 0], torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, inputs: Tensor) -> Tensor:
        if self.centre is None:
            zero, step = 0, (inputs.amax(-1, keepdim=True) - _LEAST_GELU) / 255
            levels = (inputs - (_LEAST_GELU - step / 2)).div_(step)
        else:
            levels = inputs - self.centre
            zero, step = 128, _largest(levels).clamp_min_(_TINY) / 127
            levels.div_(step).add_(128.5)
        rounded = levels.to(torch.int16).to(torch.uint8).contiguous()
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, zero, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, product, step, out=product)


class Int8Passage:
    """The same, and it lets gradients through to the layers below, in 8 bits too."""

    def __init__(self, weight: Tensor, bias: Tensor, centre: Tensor | None) -> None:
        self.forwards = Int8Linear(weight, bias, centre)
        self.backwards = Int8Linear(weight.T.contiguous(), torch.zeros(weight.shape[1]), torch.zeros(len(weight)))

    def __call__(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = _Pass.apply(inputs, self)  # type: ignore[no-untyped-call]
        return outputs


class _Pass(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, passage: Int8Passage) -> Tensor:
        context.passage = passage
        return passage.forwards(inputs)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.passage.backwards(gradients[0]), None


def _largest(rows: Tensor) -> Tensor:
    return torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))
