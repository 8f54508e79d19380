"""Tables 2, 3 and 6 of Zhang, Kong & Zhou (2021) on GUM or GCDT, and attempts to improve on the adversary.

    python benchmarks/adversary.py CORPUS FOLDER

Every run keeps its checkpoints and trees in FOLDER, so the same command goes on after an interruption. Runs that
differ only in their adversary start from one warm-up. Each keeps its best epoch on dev, and parses test once.
"""

import argparse
import json
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, stdev

import numpy as np
import torch

import rsttree
from rsttree.core.diagram import Splits
from rsttree.corpora import Corpus
from rsttree.eval.report import MEASURES
from rsttree.files import write_atomically
from rsttree.parsers.registry import make_config
from rsttree.parsers.topdown_gan import TopDownParser
from rsttree.render.table import Table

EPOCHS, WARMUP = 10, 3
SAMPLES_TO_RERANK = 7
STUDENT_T = {2: 12.71, 3: 4.30}  # for a 95% interval, by the number of seeds
COLUMNS = ["parseval.span", "parseval.nuclearity", "parseval.relation", "parseval.full", "uas", "las"]
OFF, ON = "No adversary", "Adversary"
SHARED, UNFORCED = "Shared extractor, weight 10", "Shared extractor, weight 10, unforced"
NETWORKS = {"Dummy splits": {"dummy_splits": True}, "Three classifiers": {"three_classifiers": True}}
ADVERSARIES = {
    OFF: {"adversarial": False},
    ON: {},
    SHARED: {"shared_extractor": True, "adversarial_weight": 10},
    UNFORCED: {"shared_extractor": True, "adversarial_weight": 10, "forced_diagram": False},
}


@dataclass(frozen=True)
class Design:
    settings: dict
    seeds: int
    remedies: bool


DESIGNS = {
    "en": Design({}, seeds=3, remedies=True),
    # GCDT's trees are whole documents like RST-DT's, not paragraphs like CDTB's, and there are only 40 to train on.
    "zh": Design(
        {"encoder": "FacebookAI/xlm-roberta-base", "layers": [4, 6, 8, 10], "batch_size": 1}, seeds=1, remedies=False
    ),
}


class Experiment:
    """The runs on one corpus. It serves as each one's `Run`, so that they share the encoder's cached states."""

    device = "auto"

    def __init__(self, corpus: Corpus, folder: Path) -> None:
        self.corpus, self.folder, self.design = corpus, folder, DESIGNS[corpus.language]
        self.cache = {}
        self.words_of = corpus.words_of

    def track(self, items, description):
        print(f"{self.workspace.name}: {description}", file=sys.stderr)
        return items

    def reports(self, name, seed=0):
        """The scores of one run by partition, training it first if need be."""
        workspace = self.folder / f"{name} {seed}".lower().replace(",", "").replace(" ", "-")
        if not (workspace / "test.jsonl").exists():
            self._run(name, seed, workspace)
        return {
            path.stem: rsttree.evaluate(self.corpus.partition(path.stem.split("-")[0]), rsttree.read_all(path))
            for path in workspace.glob("*.jsonl")
        }

    def _run(self, name, seed, workspace):
        if name in ADVERSARIES and not workspace.exists():
            warmup = self.folder / f"warm-up-{seed}"
            self._train(warmup, {"seed": seed}, until=WARMUP)
            shutil.copytree(warmup, self.folder / "copying", dirs_exist_ok=True)
            (self.folder / "copying").rename(workspace)
        settings = ADVERSARIES.get(name, NETWORKS.get(name, {}) | {"adversarial": False})
        parser, adversary = self._train(workspace, settings | {"seed": seed})
        for partition in "dev", "test":
            trees = self._parse(parser, partition)
            if name == UNFORCED:
                _write(self._rerank(parser, adversary, trees, partition), workspace / f"{partition}-reranked.jsonl")
            _write(trees, workspace / f"{partition}.jsonl")

    def _train(self, workspace, settings, until=None):
        self.workspace, best = workspace, workspace / "best.pt"
        workspace.mkdir(parents=True, exist_ok=True)
        settings = self.design.settings | {"epochs": EPOCHS, "warmup_epochs": WARMUP} | settings
        config = make_config(TopDownParser, "paper-english", settings)
        parser, trainer = TopDownParser.untrained(config, self.corpus.train, self)
        parser.model.cache = self.cache

        def keep_best(epoch, losses):
            full = rsttree.evaluate(self.corpus.dev, self._parse(parser, "dev"), check_labels=False).parseval.full.f1
            write_atomically(workspace / f"epoch-{epoch}.json", json.dumps({"losses": losses, "dev_full": full}))
            if epoch > WARMUP and (not best.exists() or full > torch.load(best)["full"]):
                state = {"full": full, "model": parser.model.learned(), "adversary": trainer.adversary.state_dict()}
                torch.save(state, best.with_suffix(".partial"))
                best.with_suffix(".partial").replace(best)

        trainer.train(keep_best, until)
        if best.exists():
            parser.model.load_state_dict(torch.load(best)["model"], strict=False)
            trainer.adversary.load_state_dict(torch.load(best)["adversary"])
        return parser, trainer.adversary

    def _parse(self, parser, partition):
        return parser.parse([replace(tree.document, sentence_starts=()) for tree in self.corpus.partition(partition)])

    @torch.no_grad()
    def _rerank(self, parser, adversary, greedy, partition):
        """Of each greedy tree and others decoded under dropout, the one that the discriminator likes best."""
        torch.manual_seed(0)
        parser.model.network.train()
        samples = [self._parse(parser, partition) for _ in range(SAMPLES_TO_RERANK)]
        parser.model.eval()
        return [
            trees[adversary.judge([Splits.of(tree, parser.labels) for tree in trees]).argmax()]
            for trees in zip(greedy, *samples, strict=True)
        ]


def _write(trees, path):
    write_atomically(path, "".join(rsttree.dumps(tree, "jsonl") for tree in trees))


def _row(title, runs, suffix=""):
    figures = [mean(run[f"test{suffix}"].f1(measure) for run in runs) for measure in COLUMNS]
    figures.append(mean(run[f"dev{suffix}"].f1("parseval.full") for run in runs))
    return [title, *(f"{figure:.1f}" for figure in figures)]


def _gain(on, off, partition):
    """The adversary's gain in Full, with 95% intervals over documents (seeds pooled) and over seeds."""
    counts = [np.sum([run[partition].counts(MEASURES["parseval.full"]) for run in runs], axis=0) for runs in (on, off)]
    size = len(counts[0])
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), 10_000)
    resampled = 100 * (draws @ (counts[0] - counts[1])[:, 0]) / (draws @ counts[0][:, 1])
    low, high = np.percentile(resampled, [2.5, 97.5])
    gains = [a[partition].parseval.full.f1 - b[partition].parseval.full.f1 for a, b in zip(on, off, strict=True)]
    line = f"Adversary on {partition}: {mean(gains):+.1f} Full; over documents {low:+.1f} to {high:+.1f}"
    if len(gains) > 1:
        margin = STUDENT_T[len(gains)] * stdev(gains) / len(gains) ** 0.5
        line += f"; over seeds {mean(gains) - margin:+.1f} to {mean(gains) + margin:+.1f}"
        line += f" ({', '.join(f'{gain:+.1f}' for gain in gains)})"
    return line


def main():
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("corpus", type=Path, help="a clone of GUM or GCDT")
    arguments.add_argument("folder", type=Path, help="where the runs are kept")
    options = arguments.parse_args()
    experiment = Experiment(rsttree.load_corpus(options.corpus), options.folder)
    design = experiment.design

    off, on = zip(
        *([experiment.reports(name, seed) for name in (OFF, ON)] for seed in range(design.seeds)), strict=True
    )
    rows = [["Seed 0"], _row(OFF, off[:1]), *(_row(name, [experiment.reports(name)]) for name in NETWORKS)]
    rows.append(_row(ON, on[:1]))
    if design.seeds > 1:
        rows += [[f"Mean of {design.seeds} seeds"], _row(OFF, off), _row(ON, on)]
    if design.remedies:
        shared, unforced = [experiment.reports(SHARED)], [experiment.reports(UNFORCED)]
        rows += [["Other adversaries, seed 0"], _row(SHARED, shared), _row(UNFORCED, unforced)]
        rows.append(_row(f"{UNFORCED}, re-ranked", unforced, "-reranked"))
    print(Table(["", "S", "N", "R", "Full", "UAS", "LAS", "Dev Full"], rows).as_markdown())
    print("", _gain(on, off, "dev"), _gain(on, off, "test"), on[0]["test"].signature, sep="\n")


if __name__ == "__main__":
    main()
