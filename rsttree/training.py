"""Training any parser into a model folder: dev scores, the best checkpoint, and resuming."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rsttree.choices import Device
from rsttree.core.document import Document
from rsttree.core.scripts import script_shares
from rsttree.core.tree import Added, Tree
from rsttree.core.words import Word
from rsttree.corpora import Corpus, load_corpus
from rsttree.errors import RstError
from rsttree.eval import evaluate
from rsttree.files import write_atomically
from rsttree.parsers.folder import MANIFEST, Manifest, read_manifest, save_model, write_manifest
from rsttree.parsers.protocol import Item, Parser
from rsttree.parsers.registry import find_parser, make_config
from rsttree.pipeline import Pipeline, load
from rsttree.training_log import LOG, PLOT, record_epoch

_WORKSPACE = "unfinished"
_PLAN = "plan.json"
_RAREST_SCRIPT = 0.1


class Progress:
    """Hears how training goes. This one says nothing."""

    def track(self, items: Sequence[Item], description: str) -> Iterable[Item]:
        return items

    def report(self, epoch: int, losses: Mapping[str, float], scores: Mapping[str, float], best: bool) -> None:
        pass


def train(
    parser: str,
    corpus: str | Path,
    output: str | Path,
    *,
    preset: str | None = None,
    settings: Mapping[str, Any] | None = None,
    resume: bool = False,
    device: Device = "auto",
    progress: Progress | None = None,
) -> Pipeline:
    """Train a parser, keep its best epoch on dev in the folder `output`, and return that model.

    With `resume`, go on with the run that was interrupted in that folder, if there is one.
    """
    folder, parser_type = Path(output), find_parser(parser)
    earlier = _interrupted_plan(folder, resume)
    if earlier and not preset and not settings and earlier["parser"] == parser:
        settings = earlier["settings"]
    config = make_config(parser_type, preset, settings or {})
    data = load_corpus(corpus, config.seed)
    if all(node.added is Added.JOIN for tree in data.train for node in tree.branches):
        raise RstError(f"{corpus}: the training files hold no relations; give annotated trees")
    manifest = _describe(parser, config.model_dump(mode="json"), data)
    plan = {"parser": parser, "corpus": _fingerprint([*data.train, *data.dev]), "settings": manifest.config}
    if earlier:
        _check_same_plan(folder, earlier, plan)
    run, is_new = _Run(folder, manifest, data, device, progress or Progress()), not folder.exists()
    write_atomically(run.workspace / _PLAN, json.dumps(plan))
    try:
        parser_type.fit(config, data.train, run)
    except RstError:
        if not earlier and not (folder / MANIFEST).exists():
            shutil.rmtree(run.workspace)  # nothing to resume, and nothing to stand in the way of the next try
            if is_new and not any(folder.iterdir()):
                folder.rmdir()
        raise

    model = load(folder, device)  # the manifest's scores are those of the weights as saved
    model.manifest = model.manifest.model_copy(update={"dev_scores": _dev_scores(model, data.dev)})
    write_manifest(folder, model.manifest)
    shutil.rmtree(run.workspace)
    return model


@dataclass
class _Run:
    folder: Path
    manifest: Manifest
    corpus: Corpus
    device: str
    progress: Progress

    def __post_init__(self) -> None:
        self.workspace = self.folder / _WORKSPACE

    @property
    def dev(self) -> Sequence[Tree]:
        return self.corpus.dev

    def words_of(self, document: Document) -> Sequence[Word]:
        return self.corpus.words_of(document)

    def track(self, items: Sequence[Item], description: str) -> Iterable[Item]:
        return self.progress.track(items, description)

    def checkpoint(self, parser: Parser, epoch: int, losses: Mapping[str, float]) -> None:
        scores = _dev_scores(Pipeline(parser, self.manifest, self.folder), self.corpus.dev)
        saved = read_manifest(self.folder).dev_scores if (self.folder / MANIFEST).exists() else None
        best = saved is None or _merit(scores) >= _merit(saved)
        if best:
            save_model(self.folder, parser, self.manifest.model_copy(update={"epoch": epoch, "dev_scores": scores}))
        record_epoch(self.folder, epoch, losses, scores)
        self.progress.report(epoch, losses, scores, best)


def _dev_scores(model: Pipeline, dev: Sequence[Tree]) -> dict[str, float]:
    """Original Parseval on gold EDUs, and Full and segmentation from raw text. The model sees no gold sentences."""
    parse = Pipeline(model.parser, model.manifest.model_copy(update={"scripts": []}), model.folder).pipe
    segmented = [replace(tree.document, sentence_starts=()) for tree in dev]
    on_gold = evaluate(dev, parse(segmented), check_labels=False).parseval
    on_raw = evaluate(dev, parse(replace(document, edus=()) for document in segmented), check_labels=False)
    scores = {
        "span": on_gold.span,
        "nuclearity": on_gold.nuclearity,
        "relation": on_gold.relation,
        "full": on_gold.full,
        "raw_full": on_raw.parseval.full,
        "segmentation": on_raw.segmentation,
    }
    return {name: round(score.f1, 2) for name, score in scores.items()}


def _merit(scores: Mapping[str, float]) -> float:
    return scores["full"] + scores["raw_full"]


def _describe(parser: str, config: dict[str, Any], corpus: Corpus) -> Manifest:
    shares = script_shares("".join(tree.text for tree in corpus.train))
    scripts = [script for script, share in shares.items() if share >= _RAREST_SCRIPT]
    return Manifest(
        parser=parser, config=config, language=corpus.language, scripts=scripts, corpus=corpus.name, seed=config["seed"]
    )


def _fingerprint(trees: Iterable[Tree]) -> str:
    return hashlib.sha256(
        ascii([(tree.document.text, tree.document.edus, tree.nodes) for tree in trees]).encode()
    ).hexdigest()


def _interrupted_plan(folder: Path, resume: bool) -> dict[str, Any] | None:
    """What the run that stopped in the folder was doing. Nothing else in a folder is ever trained over."""
    path = folder / _WORKSPACE / _PLAN
    if path.exists():
        if not resume:
            raise RstError(f"{folder}: holds an unfinished run; go on with it by --resume, or name another folder")
        return dict(json.loads(path.read_bytes()))
    if (folder / MANIFEST).exists():
        raise RstError(f"{folder}: already holds a finished model; name another folder, or delete this one")
    if folder.is_file() or any((folder / name).exists() for name in (LOG, PLOT, _WORKSPACE)):
        raise RstError(f"{folder}: training would overwrite what is there; name another folder")
    return None


def _check_same_plan(folder: Path, earlier: Mapping[str, Any], plan: Mapping[str, Any]) -> None:
    remedy = "resume it as it was started, or name another folder"
    for part in "parser", "corpus":
        if earlier[part] != plan[part]:
            raise RstError(f"{folder}: the unfinished run had another {part}; {remedy}")
    for key, value in earlier["settings"].items():
        if plan["settings"].get(key) != value:
            raise RstError(f"{folder}: the unfinished run had {key}={json.dumps(value)}; {remedy}")
