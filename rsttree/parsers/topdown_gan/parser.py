"""The plug-in: the top-down model behind the parser protocol."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor

from rsttree.core.binarize import binarize
from rsttree.core.diagram import label_set
from rsttree.core.document import Document
from rsttree.core.forest import join_forest
from rsttree.core.tree import Tree
from rsttree.errors import RstError, log
from rsttree.parsers.devices import choose_device, inference
from rsttree.parsers.folder import find_model, load_parser, read_manifest
from rsttree.parsers.protocol import ParserConfig, Pretrained, Run
from rsttree.parsers.topdown_gan import confidence
from rsttree.parsers.topdown_gan.config import PRESETS, TopDownConfig
from rsttree.parsers.topdown_gan.decoding import Decoded, build_tree, decode
from rsttree.parsers.topdown_gan.model import Model
from rsttree.parsers.topdown_gan.pretrained import pin
from rsttree.parsers.topdown_gan.segmenter import Tagged, cut, opening_scores
from rsttree.parsers.topdown_gan.supervision import Example
from rsttree.parsers.topdown_gan.training import Trainer
from rsttree.parsers.topdown_gan.weights import pack, pretrained_part, unpack

_WEIGHTS, _CALIBRATION = "weights.safetensors", "calibration.json"
_NO_FEATURES = np.zeros((0, len(confidence.UNCALIBRATED)))


class TopDownParser:
    config_type: ClassVar[type[ParserConfig]] = TopDownConfig
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = PRESETS

    def __init__(self, config: TopDownConfig, labels: Sequence[str], encoder: Pretrained) -> None:
        self.labels, self.encoder = labels, encoder
        self.model = Model(config, encoder, labels).eval()
        self.calibration = np.array(confidence.UNCALIBRATED)
        self._pretrained: dict[str, Tensor] = {
            name: weight.detach().clone() for name, weight in pretrained_part(self.model.learned()).items()
        }

    @property
    def parameters(self) -> int:
        return sum(parameter.numel() for parameter in self.model.parameters())

    @classmethod
    def fit(cls, config: TopDownConfig, trees: Sequence[Tree], run: Run) -> None:
        parser, trainer = cls.untrained(config, trees, run)

        def after_epoch(epoch: int, losses: Mapping[str, float]) -> None:
            parser.calibrate(run.dev)
            run.checkpoint(parser, epoch, losses)

        trainer.train(after_epoch)

    @classmethod
    def untrained(cls, config: TopDownConfig, trees: Sequence[Tree], run: Run) -> tuple[Self, Trainer]:
        device = choose_device(run.device)
        words = [run.words_of(tree.document) if config.learns_syntax else () for tree in trees]
        if config.pos_size and not any(words):
            log.warning("this corpus has no parts of speech, so their embeddings will carry nothing of syntax")
        trees = [binarize(join_forest(tree)) for tree in trees]
        torch.manual_seed(config.seed)
        parser = cls(config, label_set(trees), pin(config.encoder))
        if config.start_from:
            parser._take_weights(config.start_from)
        tokenized = parser.model.encoder.tokenize([tree.document for tree in trees])
        examples = [Example.of(*parts, parser.labels) for parts in zip(trees, tokenized, words, strict=True)]
        return parser, Trainer(parser.model.to(device), examples, run)

    def _take_weights(self, name: str) -> None:
        """Those of an earlier model, less its label scorers if it had other labels."""
        folder = find_model(name)
        earlier, ours = load_parser(folder, read_manifest(folder), "cpu"), self.model.learned()
        if not isinstance(earlier, TopDownParser) or earlier.encoder != self.encoder:
            raise RstError(f"start_from: {name} has another parser or encoder; use the settings in its manifest")
        unusable = "network.label_scorers" if earlier.labels != self.labels else ()
        weights = {key: weight for key, weight in earlier.model.learned().items() if not key.startswith(unusable)}
        if any(key not in ours or ours[key].shape != weight.shape for key, weight in weights.items()):
            raise RstError(f"start_from: {name} has another network; use the settings in its manifest")
        self.model.load_state_dict(weights, strict=False)

    @inference()
    def segment(self, documents: Sequence[Document]) -> list[Document]:
        return self._segment(documents)[0] if documents else []

    @inference()
    def parse(self, documents: Sequence[Document]) -> list[Tree]:
        trees = []
        for document, decoded, features in self._analyse(documents):
            confidences = confidence.chances(features, self.calibration).round(3).tolist()
            trees.append(build_tree(document, decoded and decoded.splits, confidences, self.labels))
        return trees

    @inference()
    def calibrate(self, dev: Sequence[Tree]) -> None:
        """Fit the confidences to how often nodes are right, on gold EDUs and from raw text."""
        features, right = [_NO_FEATURES], []
        for gold in dev:
            given = replace(gold.document, sentence_starts=())
            for document, decoded, found in self._analyse([given, replace(given, edus=())]):
                features.append(found)
                right += confidence.are_right(gold, document, decoded, self.labels) if decoded else []
        self.calibration = confidence.fit_weights(np.concatenate(features), right)

    def _analyse(self, given: Sequence[Document]) -> Iterator[tuple[Document, Decoded | None, confidence.Reals]]:
        """Each document with its EDUs, its decisions if it has any, and the evidence for each."""
        if not given:
            return
        documents, tagged = self._segment(given)
        edus = [pieces.of_edus(document) for pieces, document in zip(tagged.documents, documents, strict=True)]
        rows = [row for row, document in enumerate(documents) if len(document.edus) > 1]
        decoded = {}
        if rows:
            points = self.model.split_points(tagged, edus, [(row, slice(None)) for row in rows])
            decoded = dict(zip(rows, decode(self.model.network, points, self.model.config.beam), strict=True))
        opening = opening_scores(tagged)
        for row, document in enumerate(documents):
            cuts = None if given[row].edus else opening[tagged.layout.starts[row] + edus[row][0]]
            yield (
                document,
                decoded.get(row),
                confidence.evidence(decoded[row], cuts) if row in decoded else _NO_FEATURES,
            )

    def _segment(self, documents: Sequence[Document]) -> tuple[list[Document], Tagged]:
        tagged = self.model.tag(self.model.encoder.tokenize(documents))
        scores = tagged.tag_scores.cpu().split(tagged.layout.lengths.tolist())
        return [cut(*parts) for parts in zip(documents, tagged.documents, scores, strict=True)], tagged

    def save(self) -> dict[str, bytes]:
        calibration = json.dumps(self.calibration.round(4).tolist()).encode()
        return {_WEIGHTS: pack(self.model.learned(), self._pretrained), _CALIBRATION: calibration}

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
        if _CALIBRATION in files:  # folders from release 0.1 have none
            parser.calibration = np.array(json.loads(files[_CALIBRATION].read_bytes()))
        parser.model.to(target)
        return parser
