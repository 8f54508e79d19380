"""The plug-in: the top-down model behind the parser protocol."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import Tensor

from rsttree.core.binarize import binarize
from rsttree.core.document import Document
from rsttree.core.forest import join_forest
from rsttree.core.labels import merge_label
from rsttree.core.tree import Added, Tree
from rsttree.errors import RstError
from rsttree.parsers.protocol import ParserConfig, Pretrained, Run
from rsttree.parsers.topdown_gan.config import PRESETS, TopDownConfig
from rsttree.parsers.topdown_gan.decoding import build_tree, decode
from rsttree.parsers.topdown_gan.model import Model, choose_device
from rsttree.parsers.topdown_gan.pieces import Pieces
from rsttree.parsers.topdown_gan.pretrained import pin
from rsttree.parsers.topdown_gan.segmenter import Tagged, cut
from rsttree.parsers.topdown_gan.supervision import Example
from rsttree.parsers.topdown_gan.training import Trainer
from rsttree.parsers.topdown_gan.weights import pack, pretrained_part, unpack

_WEIGHTS = "weights.safetensors"


class TopDownParser:
    config_type: ClassVar[type[ParserConfig]] = TopDownConfig
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = PRESETS

    def __init__(self, config: TopDownConfig, labels: Sequence[str], encoder: Pretrained) -> None:
        self.labels, self.encoder = labels, encoder
        self.model = Model(config, encoder, len(labels)).eval()
        self._pretrained: dict[str, Tensor] = {
            name: weight.detach().clone() for name, weight in pretrained_part(self.model.learned()).items()
        }

    @property
    def parameters(self) -> int:
        return sum(parameter.numel() for parameter in self.model.parameters())

    @classmethod
    def fit(cls, config: TopDownConfig, trees: Sequence[Tree], run: Run) -> None:
        device = choose_device(run.device)
        trees = [binarize(join_forest(tree)) for tree in trees]
        labels = sorted({merge_label(node) for tree in trees for node in tree.branches if node.added is not Added.JOIN})
        torch.manual_seed(config.seed)
        parser = cls(config, labels, pin(config.encoder))
        tokenized = parser.model.encoder.tokenize([tree.document for tree in trees])
        examples = [Example.of(tree, pieces, labels) for tree, pieces in zip(trees, tokenized, strict=True)]
        Trainer(parser.model.to(device), examples, run).train(lambda *epoch: run.checkpoint(parser, *epoch))

    @torch.no_grad()
    def segment(self, documents: Sequence[Document]) -> list[Document]:
        return self._segment(documents)[0] if documents else []

    @torch.no_grad()
    def parse(self, documents: Sequence[Document]) -> list[Tree]:
        if not documents:
            return []
        documents, pieces, tagged = self._segment(documents)
        rows = [row for row, document in enumerate(documents) if len(document.edus) > 1]
        ranges = [pieces[row].of_edus(documents[row]) + tagged.layout.starts[row] for row in rows]
        decoded = decode(self.model.network, self.model.segmenter.pool(tagged, ranges)) if rows else []
        decisions = dict(zip(rows, decoded, strict=True))
        return [build_tree(document, decisions.get(row), self.labels) for row, document in enumerate(documents)]

    def _segment(self, documents: Sequence[Document]) -> tuple[list[Document], list[Pieces], Tagged]:
        pieces = self.model.encoder.tokenize(documents)
        tagged = self.model.tag(pieces)
        scores = tagged.tag_scores.cpu().split(tagged.layout.lengths.tolist())
        return [cut(*parts) for parts in zip(documents, pieces, scores, strict=True)], pieces, tagged

    def save(self) -> dict[str, bytes]:
        return {_WEIGHTS: pack(self.model.learned(), self._pretrained)}

    @classmethod
    def load(
        cls,
        config: TopDownConfig,
        labels: Sequence[str],
        encoder: Pretrained | None,
        files: Mapping[str, Path],
        device: str,
    ) -> Self:
        if encoder is None or _WEIGHTS not in files:
            raise RstError("the manifest names no encoder or no weights; restore the manifest that was saved")
        target = choose_device(device)
        parser = cls(config, labels, encoder)
        unpack(files[_WEIGHTS], parser.model.learned())
        parser.model.to(target)
        return parser
