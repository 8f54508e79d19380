"""Times rsttree's API."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any
from unittest.mock import patch

import rsttree
from benchmarks.speed.workers import Measured, clock, measured, serve
from rsttree.choices import Device
from rsttree.parsers.folder import find_model, read_manifest
from rsttree.parsers.protocol import Item, Parser
from rsttree.parsers.registry import find_parser, make_config


class Parsing:
    def load(self, model: str, device: Device) -> None:
        self.pipeline = rsttree.load(model, device)
        if self.pipeline.manifest.parser == "topdown-gan":
            encoder = self.pipeline.parser.model.encoder
            encoder.forward = partial(self._timed, encoder.forward)

    def _timed(self, forward: Callable[..., Iterator[Item]], *arguments: Any, **options: Any) -> Iterator[Item]:
        """Count the time within the generator, and not what its consumer does between items."""
        started = clock()
        for item in forward(*arguments, **options):
            self.encoder_seconds += clock() - started
            yield item
            started = clock()
        self.encoder_seconds += clock() - started

    def parse(self, passages: list[tuple[str, list[str], int]], gold: bool, singly: bool) -> Measured:
        self.encoder_seconds, started = 0.0, clock()
        documents = (rsttree.Document.from_edus(edus) if gold else text for text, edus, _ in passages)
        for _ in map(self.pipeline, documents) if singly else self.pipeline.pipe(documents):
            pass
        return measured(clock() - started) | {"encoder_seconds": self.encoder_seconds}


class TimedRun:
    """A training run that scores and saves nothing, and times each stage that the parser tracks."""

    def __init__(self, corpus: str, files: list[str], workspace: str, device: str) -> None:
        self.corpus, self.workspace, self.device = rsttree.load_corpus(corpus), Path(workspace), device
        self.trees = self.corpus.read(list(map(Path, files)))
        share, dev_files = len(files) / len(self.corpus.files["train"]), self.corpus.files["dev"]
        self.dev = self.corpus.read(dev_files[: ceil(share * len(dev_files))])
        self.words_of = self.corpus.words_of
        self.seconds: dict[str, float] = {}

    def track(self, items: Sequence[Item], description: str) -> Iterable[Item]:
        started = clock()
        yield from items
        self.seconds[description] = clock() - started

    def checkpoint(self, parser: Parser, epoch: int, losses: Mapping[str, float]) -> None:
        pass


def fit(model: str, settings: dict[str, Any], corpus: str, files: list[str], workspace: str, device: str) -> Measured:
    """Train by the preset of a bundled model."""
    name, run = read_manifest(find_model(model)).parser, TimedRun(corpus, files, workspace, device)
    parser = find_parser(name)

    def train(**more: object) -> None:
        parser.fit(make_config(parser, model, settings | more), run.trees, run)

    if name == "transition":
        return measured(_seconds_given_syntax(train))
    train(epochs=2)  # the first warms up
    return measured(run.seconds["epoch 2/2"])


def _seconds_given_syntax(train: Callable[[], None]) -> float:
    """From when Stanza is loaded to the end of training, less the time that Stanza takes over the documents."""
    from rsttree.parsers.transition.syntax import Analyser

    analyse, calls = Analyser.each, []

    def timed(*arguments: Any, **options: Any) -> object:
        started = clock()
        words = analyse(*arguments, **options)
        calls.append((started, clock()))
        return words

    with patch.object(Analyser, "each", timed):
        train()
    return clock() - calls[0][0] - sum(end - start for start, end in calls)


if __name__ == "__main__":
    parsing = Parsing()
    serve(parsing.load, parsing.parse, fit)
