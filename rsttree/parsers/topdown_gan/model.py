"""The encoder, the segmenter, the EDU encoder and the network as one module."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from rsttree.parsers.protocol import Pretrained
from rsttree.parsers.topdown_gan.config import TopDownConfig
from rsttree.parsers.topdown_gan.edu_encoders import EDU_ENCODERS
from rsttree.parsers.topdown_gan.encoder import load_encoder
from rsttree.parsers.topdown_gan.network import Network
from rsttree.parsers.topdown_gan.pieces import Pieces
from rsttree.parsers.topdown_gan.ragged import Indices, Ragged, put, take, upload
from rsttree.parsers.topdown_gan.scorer import SplitPoints
from rsttree.parsers.topdown_gan.segmenter import Segmenter, Tagged


class Model(nn.Module):
    def __init__(self, config: TopDownConfig, source: Pretrained, labels: Sequence[str]) -> None:
        super().__init__()
        self.config, self.labels = config, labels
        self.encoder = load_encoder(config, source)
        self.segmenter = Segmenter(config, self.encoder.depth, self.encoder.size)
        self.edu_encoder = EDU_ENCODERS[config.edu_encoder](config)
        self.network = Network(config, labels)
        self.cache: dict[bytes, Tensor] | None = None
        """In training, while the encoder stays as it is, its states for each document seen."""

    def tag(self, documents: Sequence[Pieces]) -> Tagged:
        tagged: Tagged = self.segmenter(documents, self._projected(documents))
        return tagged

    def split_points(self, tagged: Tagged, edus: Sequence[Indices], parts: Sequence[tuple[int, slice]]) -> SplitPoints:
        """Given every document's EDUs as ranges of its pieces, encode runs of them, each as a tree of its own."""
        placed = [ranges + start for ranges, start in zip(edus, tagged.layout.starts, strict=True)]
        if self.config.edu_encoder == "marker":
            last_pieces = np.concatenate(placed, axis=1)[1] - 1
            tagged = tagged._replace(words=put(tagged.words, last_pieces, self._markers(tagged.documents, edus)))
        points: SplitPoints = self.network(self.edu_encoder(tagged, [placed[row][:, run] for row, run in parts]))
        return points

    def _markers(self, documents: Sequence[Pieces], edus: Sequence[Indices]) -> Tensor:
        """A second pass of the encoder, since markers can be placed only once the EDUs are known."""
        markers = self.encoder.markers
        marked = [pieces.with_markers(ranges, markers) for pieces, ranges in zip(documents, edus, strict=True)]
        lengths = np.concatenate([end - first + len(markers) for first, end in edus])
        return take(self._projected(marked), Ragged(lengths).ends - 1)

    def _projected(self, documents: Sequence[Pieces]) -> Tensor:
        if self.cache is not None:
            return self.segmenter.project(torch.cat([self.states_of(pieces) for pieces in documents]).float())
        states = self.segmenter.mean.new_empty(sum(map(len, documents)), self.config.piece_size)
        for places, lot in self.encoder(documents):
            states.index_copy_(0, upload(places, states), self.segmenter.project(lot))
        return states

    @torch.no_grad()
    def states_of(self, pieces: Pieces) -> Tensor:
        """The encoder's states for one document, in half precision."""
        cache = {} if self.cache is None else self.cache
        key = pieces.ids.tobytes()
        if key not in cache:
            places, lots = zip(*self.encoder([pieces]), strict=True)
            cache[key] = take(torch.cat(lots), np.argsort(np.concatenate(places))).half()
        return cache[key]

    def learned(self) -> dict[str, Tensor]:
        """All that training sets, by name."""
        return {
            **{name: parameter for name, parameter in self.named_parameters() if parameter.requires_grad},
            **dict(self.segmenter.named_buffers("segmenter")),
        }
