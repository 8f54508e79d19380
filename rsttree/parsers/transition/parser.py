"""The plug-in: syntax, the segmenter and the two stages behind the parser protocol."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from rsttree.core.document import Document
from rsttree.core.tree import Tree
from rsttree.errors import RstError, log
from rsttree.parsers.protocol import ParserConfig, Pretrained, Run
from rsttree.parsers.transition import confidence, segmenter, sources
from rsttree.parsers.transition.classifiers import SEGMENTER, Classifiers
from rsttree.parsers.transition.config import PRESETS, TransitionConfig
from rsttree.parsers.transition.decoding import Derivation, derive
from rsttree.parsers.transition.features import Features
from rsttree.parsers.transition.linear import Floats
from rsttree.parsers.transition.oracle import build_tree
from rsttree.parsers.transition.units import Units
from rsttree.parsers.transition.words import Words

if TYPE_CHECKING:
    from rsttree.parsers.transition.syntax import Analyser

_WEIGHTS = "svms.npz"
_SAMPLE, _MOST_UNKNOWN = 5, 0.6  # documents, and the share of their words that may be new to the tagger


class _Attempt(NamedTuple):
    document: Document
    derivation: Derivation
    evidence: Floats


class TransitionParser:
    config_type: ClassVar[type[ParserConfig]] = TransitionConfig
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = PRESETS

    def __init__(self, config: TransitionConfig, analyser: "Analyser", classifiers: Classifiers) -> None:
        self.config, self.analyser, self.classifiers, self.labels = config, analyser, classifiers, classifiers.labels

    @property
    def encoder(self) -> Pretrained | None:
        """An official Stanza pipeline, which is too large to copy into the folder."""
        return None if self.analyser.files else Pretrained(self.config.syntax, self.analyser.fingerprint)

    @property
    def parameters(self) -> int:
        return self.analyser.parameters + sum(svm.parameters for svm in self.classifiers.svms.values())

    @classmethod
    def fit(cls, config: TransitionConfig, trees: Sequence[Tree], run: Run) -> None:
        analyser = open_syntax(config.syntax, run.device)
        analyser.remember()
        if not config.syntax.startswith(sources.OFFICIAL):
            _warn_if_foreign(config.syntax, analyser, trees)
        parser = cls.trained(config, trees, analyser, run.track)
        parser.calibrate(run.dev)
        run.checkpoint(parser, 1, {})

    @classmethod
    def trained(
        cls,
        config: TransitionConfig,
        trees: Sequence[Tree],
        analyser: "Analyser",
        track: Callable[[Sequence[Any], str], Iterable[Any]] = lambda items, _: items,
    ) -> Self:
        """A parser whose confidences are all one half until it is calibrated."""
        from rsttree.parsers.transition.training import Lessons

        lessons = Lessons(config)
        for tree in track(trees, "syntax and features"):
            lessons.add(tree, analyser(as_met_later(tree.document), config.seed if config.noisy_syntax else None))
        svms = {name: train() for name, train in track(list(lessons.trainers().items()), "SVMs")}
        classifiers = Classifiers(svms, np.zeros(confidence.SIZE + 1, np.float32), analyser.fingerprint)
        return cls(config, analyser, classifiers)

    def calibrate(self, trees: Sequence[Tree]) -> None:
        """Fit the confidences to held-out trees, parsed both from their EDUs and from their text."""
        from rsttree.parsers.transition.training import fit_calibration

        rows, right = [], []
        for tree in trees:
            document = as_met_later(tree.document)
            words = self.analyser(document)
            for edus in document.edus, ():
                attempt = self._attempt(replace(document, edus=edus), words)
                rows.append(attempt.evidence)
                right += confidence.rightness(attempt.document, attempt.derivation, tree)
        self.classifiers = replace(self.classifiers, calibration=fit_calibration(np.vstack(rows), right))

    def segment(self, documents: Sequence[Document]) -> list[Document]:
        return [document for document, _ in map(self._segment, documents, self.analyser.each(documents))]

    def parse(self, documents: Sequence[Document]) -> list[Tree]:
        return [self._tree(attempt) for attempt in map(self._attempt, documents, self.analyser.each(documents))]

    def _segment(self, document: Document, words: Words) -> tuple[Document, Floats | None]:
        scores = None
        if not document.edus:
            scores = segmenter.opening_scores(self.classifiers.svms[SEGMENTER], words)
            document = segmenter.cut(document, words, scores)
        return segmenter.with_sentences(document, words), scores

    def _attempt(self, document: Document, words: Words) -> _Attempt:
        document, word_scores = self._segment(document, words)
        units = Units(document, words, self.config.refined_dependency)
        derivation = derive(self.classifiers.svms, Features(units), self.config)
        return _Attempt(document, derivation, confidence.evidence(units, derivation, word_scores))

    def _tree(self, attempt: _Attempt) -> Tree:
        labels = {index: choice.name for index, choice in attempt.derivation.labels.items()}
        chances = dict(zip(labels, confidence.chances(attempt.evidence, self.classifiers.calibration), strict=True))
        return build_tree(attempt.document, attempt.derivation.state, self.config.variant, labels, chances)

    def save(self) -> dict[str, bytes]:
        pipeline = {sources.held_name(part): path.read_bytes() for part, path in self.analyser.files.items()}
        return {_WEIGHTS: self.classifiers.to_bytes(), **pipeline}

    @classmethod
    def load(
        cls,
        config: TransitionConfig,
        labels: Sequence[str],
        encoder: Pretrained | None,
        files: Mapping[str, Path],
        device: str,
    ) -> Self:
        from rsttree.parsers.transition.syntax import Analyser

        if _WEIGHTS not in files:
            raise RstError("the manifest names no weights; restore the manifest that was saved")
        classifiers = Classifiers.from_file(files[_WEIGHTS])
        if (classifiers.labels, classifiers.use_vectors) != (list(labels), config.refined_dependency):
            raise RstError("the weights do not fit the manifest; restore the manifest that was saved with them")
        if encoder:
            analyser = Analyser.from_official(encoder.name, device)
        else:
            analyser = Analyser.from_files(sources.held_files(files), device)
        if analyser.fingerprint != classifiers.pipeline:
            raise RstError(
                f"its features came from another Stanza pipeline ({config.syntax}, {classifiers.pipeline[:12]}) than "
                f"the one found ({analyser.fingerprint[:12]}); restore that pipeline, or retrain on this one"
            )
        return cls(config, analyser, classifiers)


def open_syntax(name: str, device: str) -> "Analyser":
    """The pipeline that the `syntax` setting names."""
    from rsttree.parsers.transition.syntax import Analyser

    if name.startswith(sources.OFFICIAL):
        return Analyser.from_official(name, device)
    files = sources.find_files(name)
    try:
        return Analyser.from_files(files, device)
    except RstError as error:
        raise RstError(f"syntax={name}: {error}") from error


def as_met_later(document: Document) -> Document:
    """Without its gold sentences, which a text to be parsed will not have."""
    return replace(document, sentence_starts=())


def _warn_if_foreign(name: str, analyser: "Analyser", trees: Sequence[Tree]) -> None:
    forms = [form for tree in trees[:_SAMPLE] for form in analyser(as_met_later(tree.document)).forms]
    if sum(not analyser.knows(form) for form in forms) > _MOST_UNKNOWN * len(forms):
        log.warning("%s knows few of these words; for another language, set syntax=stanza:LANGUAGE", name)
