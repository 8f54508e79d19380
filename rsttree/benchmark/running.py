"""Running every system on a partition, and scoring them alike."""

import os
import platform
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path

from rsttree.benchmark.results import CONDITIONS, Benchmark, Comparison, Condition, Cost, Run, System
from rsttree.benchmark.worker import measure
from rsttree.core.tree import Tree
from rsttree.corpora import load_corpus
from rsttree.errors import RstError
from rsttree.eval import Report, evaluate
from rsttree.eval.inputs import read_predictions
from rsttree.eval.labelling import AS_WRITTEN
from rsttree.eval.significance import confidence_intervals, paired_test
from rsttree.parsers.folder import MANIFEST, bundled_models, find_model, read_manifest

Scorer = Callable[..., Report]

_HAN = "\u3400-\u9fff"
WORD = re.compile(f"[{_HAN}]|[^\\s{_HAN}]*[^\\W{_HAN}][^\\s{_HAN}]*")


@dataclass
class _Output:
    """What one system produced, before all are scored on the same labels."""

    cost: Cost | None = None
    trees: dict[Condition, list[Tree]] = field(default_factory=dict)
    reports: dict[Condition, Report] = field(default_factory=dict)
    seconds: dict[Condition, float] = field(default_factory=dict)


def run_benchmark(
    corpus: str | Path,
    systems: Sequence[str | Path],
    partition: str = "test",
    *,
    device: str = "auto",
    seed: int = 0,
    scorer: Scorer = evaluate,
    announce: Callable[[str], None] = lambda name: None,
) -> Benchmark:
    """Compare models, and files or folders of predictions, on one partition of a corpus.

    `scorer` is `evaluate` with any settings bound to it. `announce` hears each model's name as it starts.
    """
    data = load_corpus(corpus, seed)
    gold, named = data.partition(partition), _named(systems)
    outputs = {name: _read(Path(path), gold, scorer) for name, path in named.items() if not _is_model(path)}
    for name in [name for name in named if name not in outputs]:
        announce(name)
        outputs[name] = _run(named[name], device, gold, scorer)
    if len({report.classes for output in outputs.values() for report in output.reports.values()}) > 1:
        for output in outputs.values():  # known classes cover the labels of only some systems
            output.reports = {key: scorer(gold, trees, labels="fine") for key, trees in output.trees.items()}
    genres = {tree.document.name: genre for tree in gold if (genre := data.genre_of(tree.document.name))}
    words = sum(len(WORD.findall(tree.text)) for tree in gold)
    results = [_system(name, outputs[name], gold, genres, words, scorer) for name in named]
    return Benchmark(data.name, partition, gold, genres, words, describe_machine(), results, _compare(results))


def _named(systems: Sequence[str | Path]) -> dict[str, str]:
    """Each system by its last name where those differ, else by its path as given."""
    paths = list(dict.fromkeys(map(str, systems)))
    if not paths:
        raise RstError("there is nothing to benchmark; name a model or a folder of predictions")
    names = [Path(path).resolve().name for path in paths]
    return dict(zip(names if len(set(names)) == len(names) else paths, paths, strict=True))


def _is_model(path: str) -> bool:
    """A model that is missing or damaged is refused here, before any other has run."""
    if Path(path).exists() and not (Path(path) / MANIFEST).exists() and path not in bundled_models():
        return False
    read_manifest(find_model(path))
    return True


def _read(path: Path, gold: list[Tree], scorer: Scorer) -> _Output:
    trees = read_predictions(path, gold)
    report = _score(str(path), gold, trees, scorer)
    condition: Condition = "gold_edus" if report.has_gold_edus else "raw_text"
    return _Output(None, {condition: trees}, {condition: report})


def _run(model: str, device: str, gold: list[Tree], scorer: Scorer) -> _Output:
    """A model sees the text, its paragraphs and, in the first condition, its EDUs. It never sees gold sentences."""
    segmented = [replace(tree.document, sentence_starts=()) for tree in gold]
    measured = measure(model, device, [segmented, [replace(document, edus=()) for document in segmented]])
    trees = dict(zip(CONDITIONS, measured.trees, strict=True))
    reports = {condition: _score(model, gold, trees[condition], scorer) for condition in CONDITIONS}
    return _Output(Cost(**measured.cost), trees, reports, dict(zip(CONDITIONS, measured.seconds, strict=True)))


def _score(system: str, gold: list[Tree], trees: list[Tree], scorer: Scorer) -> Report:
    try:
        return scorer(gold, trees)
    except RstError as error:
        raise RstError(f"{system}: {error}") from error


def _system(name: str, output: _Output, gold: list[Tree], genres: dict[str, str], words: int, scorer: Scorer) -> System:
    members = defaultdict(list)
    for document, genre in sorted(genres.items()):
        members[genre].append(document)
    runs = {}
    for condition, report in output.reports.items():
        trees, fine = output.trees[condition], None
        if report.classes != AS_WRITTEN.name:
            with suppress(RstError):  # a system that gives only classes has no fine scores
                fine = scorer(gold, trees, labels="fine", classes=None)
        by_genre = {genre: report.only(documents) for genre, documents in members.items()}
        speed = words / output.seconds[condition] if output.seconds else None
        runs[condition] = Run(report, fine, confidence_intervals(report), by_genre, trees, speed)
    return System(name, runs, output.cost)


def _compare(systems: list[System]) -> list[Comparison]:
    return [
        Comparison(condition, a.name, b.name, paired_test(a.runs[condition].report, b.runs[condition].report))
        for condition in CONDITIONS
        for a, b in combinations([system for system in systems if condition in system.runs], 2)
    ]


def describe_machine() -> str:
    details = Path("/proc/cpuinfo")
    models = re.findall(r"model name\s*: (.*)", details.read_text()) if details.exists() else []
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    processor = models[0] if models else platform.processor() or platform.machine()
    return f"{processor}, {cores} cores, {platform.system()}, Python {platform.python_version()}"
