"""Where and how a parser runs its PyTorch networks."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from rsttree.errors import RstError


def choose_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise RstError("PyTorch finds no CUDA device; use the device `cpu`, or install a CUDA build of PyTorch")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


@contextmanager
def inference() -> Iterator[None]:
    """No gradients, and no oneDNN: it keeps a kernel for every shape that it meets, so memory would creep up."""
    with (
        torch.inference_mode(),
        torch.backends.mkldnn.flags(False, deterministic=None, allow_tf32=None, fp32_precision=None),
    ):
        yield
