"""Parsing by API and by command line: for each encoder, our models beside dipo's parsers."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path

from huggingface_hub import hf_hub_download

import rsttree
from benchmarks.speed.bench import Bench, Worker
from benchmarks.speed.race import Result, Timing, race, tabulate
from benchmarks.speed.texts import Passage, nearest_in_length, passages, sentences
from rsttree.parsers.folder import Manifest, find_model, read_manifest

SECTIONS = ["sentence", "article", "corpus", "documents", "book", "cold-start", "folder"]
SMALL_MODEL = "en-small"
DIPO_PARSERS = ["dmrst", "topdown_biaffine"]
_SENTENCE_CALLS = 10
_ARTICLES_A_CALL, _PEER_ARTICLES = 16, 2
_SENTENCE_WORDS = range(15, 26)
_PEER_SHARE_OF_DOCUMENTS = 16  # one in so many
_PEER_SHARE_OF_BOOK = 25


def manifest_of(model: str) -> Manifest:
    return read_manifest(find_model(model))


def encoder_folder(manifest: Manifest) -> Path:
    """Where the cache has the very revision that our model has loaded, with the one more file that dipo needs."""
    assert manifest.encoder
    return Path(hf_hub_download(manifest.encoder, "tokenizer_config.json", revision=manifest.encoder_revision)).parent


def tables(bench: Bench) -> Iterator[str]:
    if not bench.wants(*SECTIONS):
        return
    for reference, models in _groups(bench).items():
        with Field(bench, reference, models) as field:
            field.start()
            title = " and ".join(models) + (f", against dipo on {field.manifest.encoder}" if field.peers else "")
            if results := list(field.api_results()):
                yield tabulate(f"API: {title}", results)
            if results := list(field.command_results()):
                yield tabulate(f"Command line, whole process: {title}", results, whole_processes=True)


def _groups(bench: Bench) -> dict[str, list[str]]:
    """The models by the one whose encoder dipo gets: their own, or for the other parser the small model's."""
    groups: dict[str, list[str]] = {SMALL_MODEL: []}
    for model in bench.options.models:
        manifest = manifest_of(model)
        if manifest.language in bench.corpora:
            groups.setdefault(model if manifest.parser == "topdown-gan" else SMALL_MODEL, []).append(model)
        else:
            print(f"{model} is left out, for want of a corpus in its language", file=sys.stderr)
    return {reference: models for reference, models in groups.items() if models}


class Field(ExitStack):
    """The loaded parsers that are compared on one encoder. The longest command-line jobs are for the smallest only."""

    def __init__(self, bench: Bench, reference: str, models: Sequence[str]) -> None:
        super().__init__()
        self.bench, self.options, self.is_small = bench, bench.options, reference == SMALL_MODEL
        self.manifest = manifest_of(reference)
        self.ours = {model: self.enter_context(bench.our_worker()) for model in models}
        self.peers = {name: self.enter_context(bench.dipo_worker()) for name in DIPO_PARSERS if self.options.peers}
        self.trees = nearest_in_length(bench.corpora[self.manifest.language].train, self.options.article_words)
        usual = (sentence for sentence in sentences(self.trees) if sentence.words in _SENTENCE_WORDS)
        self.sentences = list(islice(usual, _SENTENCE_CALLS))
        self.documents = list(islice(passages(self.trees, self.options.document_words), self.options.documents))

    def start(self) -> None:
        """Load every parser, and let it make its first call."""
        device = self.options.device
        for model, worker in self.ours.items():
            worker.ask("load", model=model, device=device)
        for name, worker in self.peers.items():
            worker.ask(
                "load", name=name, encoder=encoder_folder(self.manifest), labels=self.manifest.labels, device=device
            )
        self._race("", [self.sentences[:2]], gold=True)

    def api_results(self) -> Iterator[Result]:
        wants, repeats = self.bench.wants, self.options.repeats
        if wants("sentence"):
            yield from self._race("One sentence a call, raw text", [self.sentences] * repeats, singly=True)
        rounds = repeats if self.is_small else self.bench.slow_repeats
        articles = passages(self.trees, self.options.article_words)
        for gold, given in (False, "raw text"), (True, "gold EDUs"):
            if wants("article"):
                yield from self._race(f"One article, {given}", [[next(articles)] for _ in range(rounds)], gold=gold)
            if wants("corpus"):
                lots = [list(islice(articles, _ARTICLES_A_CALL)) for _ in range(rounds)]
                samples = [lot[:_PEER_ARTICLES] for lot in lots]
                yield from self._race(f"{_ARTICLES_A_CALL} articles, {given}", lots, samples, gold=gold)
        if wants("documents"):
            lots = [self.documents[first::repeats] for first in range(min(repeats, len(self.documents)))]
            work = f"{len(self.documents):,} documents, shared among the rounds, raw text"
            yield from self._race(work, lots, [lot[::_PEER_SHARE_OF_DOCUMENTS] for lot in lots])
        if wants("book"):
            words = self.options.book_words
            yield from self._race("A tenth of a book, raw text", [self._passage(words // 10)], [])
            opening = self._passage(words // _PEER_SHARE_OF_BOOK)
            yield from self._race("One book, raw text", [self._passage(words)], [opening])

    def _passage(self, words: int) -> list[Passage]:
        return [next(passages(self.trees, max(words, _SENTENCE_WORDS.start)))]

    def _race(
        self,
        work: str,
        lots: list[list[Passage]],
        samples: list[list[Passage]] | None = None,
        gold: bool = False,
        singly: bool = False,
    ) -> list[Result]:
        """A round for each lot. The peers get the samples in their place, if any are given."""

        def parse(worker: Worker, lots: list[list[Passage]], number: int) -> Timing:
            words = sum(passage.words for passage in lots[number])
            return worker.time("parse", words, passages=lots[number], gold=gold, singly=singly)

        theirs = lots if samples is None else samples
        able = [name for name in self.peers if theirs and (gold or name == "dmrst")]
        return race(
            f"{work} (peer: a sample)" if samples and able else work,
            {model: partial(parse, worker, lots) for model, worker in self.ours.items()},
            {name: partial(parse, self.peers[name], theirs) for name in able},
            len(lots),
        )

    def command_results(self) -> Iterator[Result]:
        if self.bench.wants("cold-start"):
            folder = self.bench.new_folder()
            (folder / "sentence.txt").write_text(self.sentences[0].text, encoding="utf-8")
            rounds = self.options.repeats if self.is_small else 1
            yield from self._race_commands("Cold start to the first tree, raw text", folder, "--text-file", rounds)
        if self.bench.wants("folder") and self.is_small:
            folder = self.bench.new_folder()
            for number, document in enumerate(self.documents):
                rsttree.write(document.as_list(), folder / f"{number}.rs3")
            yield from self._race_commands(f"{len(self.documents):,} files, gold EDUs", folder, "--input", 1)

    def _race_commands(self, work: str, folder: Path, dipo_flag: str, rounds: int) -> list[Result]:
        count, device = len(list(folder.iterdir())), ["--device", self.options.device]
        checkpoint = self.bench.scratch / "dmrst.pt"

        def ours(model: str, _: int) -> Timing:
            return self.bench.time_ours("parse", folder, "-m", model, "--to", "rs4", *device, outputs=count)

        def dipo(_: int) -> Timing:
            arguments = ["dipo", "dmrst", "predict", "--checkpoint", checkpoint, dipo_flag, folder, *device]
            return self.bench.time_peer(*arguments, output_flag="--output-dir", outputs=count)

        if self.peers:
            self.peers["dmrst"].ask("save", path=checkpoint)
        contenders = {model: partial(ours, model) for model in self.ours}
        return race(work, contenders, {"dmrst": dipo} if self.peers else {}, rounds)
