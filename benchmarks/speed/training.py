"""Training: the small model's recipe beside dipo's parsers, and the transition parser beside that recipe."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.speed.bench import Bench, Worker
from benchmarks.speed.parsing import DIPO_PARSERS, SMALL_MODEL, encoder_folder, manifest_of
from benchmarks.speed.race import Timing, race, tabulate
from benchmarks.speed.texts import count_words, nearest_in_length
from rsttree.core.tree import Tree

SECTIONS = ["training"]
_DOCUMENTS = 2
_WAYS = {"All weights": {}, "Adapters in every layer": {"adapter_rank": 16}, "Frozen": {"fine_tune": False}}


def tables(bench: Bench) -> Iterator[str]:
    if not bench.wants(*SECTIONS):
        return
    options = bench.options
    trees = nearest_in_length(bench.corpora["en"].train, options.article_words)
    with ExitStack() as stack:
        peers = {name: stack.enter_context(bench.dipo_worker()) for name in DIPO_PARSERS if options.peers}
        fit = partial(_fit, bench, stack.enter_context(bench.our_worker()))
        epoch = {way: partial(fit, SMALL_MODEL, trees[:_DOCUMENTS], **settings) for way, settings in _WAYS.items()}
        theirs = {name: partial(_dipo_epoch, bench, worker, name, trees[:_DOCUMENTS]) for name, worker in peers.items()}
        for worker in peers.values():
            worker.ask("wait")
        results = race(f"An epoch over {_DOCUMENTS} documents (peer: all weights)", epoch, theirs, bench.slow_repeats)
        yield tabulate(f"Training {SMALL_MODEL}", results)
    for model in options.models:
        if manifest_of(model).parser == "transition":
            yield _transition_table(bench, model, trees)


def _transition_table(bench: Bench, model: str, trees: Sequence[Tree]) -> str:
    sample = trees[: bench.options.transition_documents]
    with bench.our_worker() as worker, bench.our_worker() as other:
        other.ask("wait")
        ours = {model: partial(_fit, bench, worker, model, sample)}
        epoch = {f"an epoch of {SMALL_MODEL}": partial(_fit, bench, other, SMALL_MODEL, trees[:_DOCUMENTS])}
        results = race(f"All training on {len(sample)} documents, given the syntax (peer: a sample)", ours, epoch, 1)
    return tabulate(f"Training {model}", results)


def _fit(bench: Bench, worker: Worker, model: str, trees: Sequence[Tree], _: int, **settings: object) -> Timing:
    return worker.time(
        "fit",
        _words(trees),
        model=model,
        settings=settings,
        corpus=bench.options.gum,
        files=_files(bench, trees),
        workspace=bench.new_folder(),
        device=bench.options.device,
    )


def _dipo_epoch(bench: Bench, worker: Worker, name: str, trees: Sequence[Tree], number: int) -> Timing:
    if number == 0:
        encoder, files = encoder_folder(manifest_of(SMALL_MODEL)), _files(bench, trees)
        worker.ask("prepare_training", name=name, encoder=encoder, files=files, device=bench.options.device)
    return worker.time("train_epoch", _words(trees))


def _files(bench: Bench, trees: Sequence[Tree]) -> list[Path]:
    by_name = {path.stem: path for path in bench.corpora["en"].files["train"]}
    return [by_name[tree.document.name] for tree in trees]


def _words(trees: Sequence[Tree]) -> int:
    return sum(count_words(tree.text) for tree in trees)
