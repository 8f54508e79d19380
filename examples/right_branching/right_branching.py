"""A whole parser plug-in: it cuts at punctuation, and hangs the rest of the text on each EDU in turn."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

from rsttree import Document, Tree, TreeBuilder, binarize
from rsttree.core.labels import merge_label, split_label
from rsttree.core.layout import likely_sentence_starts
from rsttree.parsers.protocol import ParserConfig, Pretrained, Run


class Config(ParserConfig):
    cut_at_commas: bool = True


class RightBranching:
    config_type: ClassVar[type[ParserConfig]] = Config
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {"sentences": {"cut_at_commas": False}}
    encoder = None
    parameters = 1

    def __init__(self, config: Config, label: str, share: float) -> None:
        self.config, self.labels, self.share = config, [label], share

    @classmethod
    def fit(cls, config: Config, trees: Sequence[Tree], run: Run) -> None:
        counts = Counter(merge_label(node) for tree in run.track(trees, "counting") for node in binarize(tree).branches)
        label, count = counts.most_common(1)[0]
        run.checkpoint(cls(config, label, count / counts.total()), epoch=1, losses={})

    def segment(self, documents: Sequence[Document]) -> list[Document]:
        return [self._segment(document) for document in documents]

    def _segment(self, document: Document) -> Document:
        sentences = document.cut_at([*likely_sentence_starts(document.text), *document.paragraph_starts]).edus
        document = replace(document, sentence_starts=document.sentence_starts or tuple(s.start for s in sentences))
        commas = [comma.end() for comma in re.finditer(r",\s", document.text) if self.config.cut_at_commas]
        return document if document.edus else document.cut_at([*document.sentence_starts, *commas])

    def parse(self, documents: Sequence[Document]) -> list[Tree]:
        return [self._parse(document) for document in self.segment(documents)]

    def _parse(self, document: Document) -> Tree:
        builder = TreeBuilder(document)
        rest = len(document.edus) - 1
        for edu in reversed(range(rest)):
            rest = builder.branch([edu, rest], *split_label(self.labels[0]), confidence=self.share)
        return builder.build()

    def save(self) -> dict[str, bytes]:
        return {"share.json": json.dumps(self.share).encode()}

    @classmethod
    def load(
        cls, config: Config, labels: Sequence[str], encoder: Pretrained | None, files: Mapping[str, Path], device: str
    ) -> Self:
        return cls(config, labels[0], json.loads(files["share.json"].read_bytes()))
