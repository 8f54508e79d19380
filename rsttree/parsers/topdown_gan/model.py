"""The encoder, the segmenter and the network as one module."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from rsttree.errors import RstError
from rsttree.parsers.protocol import Pretrained
from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.encoder import Encoder
from rsttree.parsers.topdown_gan.network import Network
from rsttree.parsers.topdown_gan.pieces import Pieces
from rsttree.parsers.topdown_gan.segmenter import Segmenter, Tagged


class Model(nn.Module):
    def __init__(self, config: TopDownConfig, source: Pretrained, labels: int) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(config, source)
        self.segmenter = Segmenter(config, len(self.encoder.layers), self.encoder.size)
        self.network = Network(config, labels)
        self.cache: dict[bytes, Tensor] | None = None
        """While a model trains on a frozen encoder, the encoder's states for each document seen."""

    def tag(self, documents: Sequence[Pieces]) -> Tagged:
        if self.cache is not None:
            states = self.segmenter.project(torch.cat([self.states_of(pieces) for pieces in documents]).float())
        else:
            states = self.segmenter.mean.new_empty(sum(map(len, documents)), self.config.piece_size)
            for places, lot in self.encoder(documents):
                states[places] = self.segmenter.project(lot)
        tagged: Tagged = self.segmenter(documents, states)
        return tagged

    @torch.no_grad()
    def states_of(self, pieces: Pieces) -> Tensor:
        """The encoder's states for one document, in half precision."""
        cache = {} if self.cache is None else self.cache
        key = pieces.ids.tobytes()
        if key not in cache:
            places, lots = zip(*self.encoder([pieces]), strict=True)
            cache[key] = torch.cat(lots)[np.argsort(np.concatenate(places))].half().cpu()
        return cache[key].to(self.segmenter.mean.device)

    def learned(self) -> dict[str, Tensor]:
        """All that training sets, by name."""
        return {
            **{name: parameter for name, parameter in self.named_parameters() if parameter.requires_grad},
            **dict(self.segmenter.named_buffers("segmenter")),
        }


def choose_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise RstError("PyTorch finds no CUDA device; use the device `cpu`, or install a CUDA build of PyTorch")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")
