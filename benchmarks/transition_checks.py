"""Two checks of a transition model on GUM: how much cleaner its syntax is on train, and its confidences.

python benchmarks/transition_checks.py gum/
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import rsttree
from rsttree.core.labels import merge_label
from rsttree.corpora import Corpus, load_corpus
from rsttree.parsers.transition.parser import TransitionParser, as_met_later
from rsttree.render.table import Table

BANDS = 5


def gold_arcs(path: Path, text: str) -> set[tuple[int, int, str]]:
    """Each word's offset, its head's and its function. A root is its own head."""
    arcs, position = set(), 0
    for sentence in path.read_text(encoding="utf-8").split("\n\n"):
        rows = [row for line in sentence.splitlines() if (row := line.split("\t"))[0].isdigit()]
        starts = []
        for row in rows:
            starts.append(text.find(row[1], position, position + len(row[1]) + 40))
            position = position if starts[-1] < 0 else starts[-1] + len(row[1])
        arcs |= {(starts[int(row[0]) - 1], starts[(int(row[6]) or int(row[0])) - 1], row[7]) for row in rows}
    return arcs


def attachment_score(parser: TransitionParser, corpus: Corpus, trees: list[rsttree.Tree], seed: int | None) -> float:
    right = total = 0
    for tree in trees:
        words = parser.analyser(as_met_later(tree.document), seed)
        gold = gold_arcs(corpus.syntax / f"{tree.document.name}.conllu", tree.text)
        right += len(gold & set(zip(words.firsts, words.firsts[words.heads], words.functions, strict=True)))
        total += len(gold)
    return 100 * right / total


def judged_nodes(gold: rsttree.Tree, predicted: rsttree.Tree) -> Iterator[tuple[float, bool]]:
    """Each node's confidence, and whether binarised gold has its text, nuclearity and relation."""

    def claim(tree: rsttree.Tree, node: rsttree.core.tree.Node) -> tuple[int, int, str]:
        edus, label = tree.document.edus, merge_label(node._replace(nuclearity=node.nuclearity[:2]))
        return edus[node.start].start, edus[node.end - 1].end, label

    truths = {claim(gold, node) for node in rsttree.binarize(gold).branches}
    return ((node.confidence, claim(predicted, node) in truths) for node in predicted.branches)


def calibration_row(parser: TransitionParser, trees: list[rsttree.Tree], raw: bool) -> list[str]:
    documents = [replace(as_met_later(tree.document), edus=() if raw else tree.document.edus) for tree in trees]
    pairs = zip(trees, parser.parse(documents), strict=True)
    chances, right = np.array([node for pair in pairs for node in judged_nodes(*pair)]).T
    bands, deciles = ((chances * count).astype(int) for count in (BANDS, 10))
    error = np.abs(np.bincount(deciles, chances - right)).sum() / len(right)
    return [*(f"{right[bands == band].mean():.2f}" for band in range(BANDS)), f"{error:.3f}"]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("corpus", type=Path)
    arguments.add_argument("-m", "--model", default="en-transition")
    options = arguments.parse_args()
    corpus, parser = load_corpus(options.corpus), rsttree.load(options.model).parser
    parser.analyser.remember()
    sample = corpus.train[::3]
    runs = {"A third of train": (sample, None), "The same, with dropout": (sample, 0), "Dev": (corpus.dev, None)}
    rows = [[name, f"{attachment_score(parser, corpus, *run):.1f}"] for name, run in runs.items()]
    print(Table(["Text", "LAS"], rows).as_markdown(), end="\n\n")
    header = ["Confidence", *(f"{band / BANDS:.1f}–{(band + 1) / BANDS:.1f}" for band in range(BANDS)), "Mean error"]
    rows = [
        [f"{name.title()}, {condition}", *calibration_row(parser, corpus.partition(name), raw)]
        for name in ("dev", "test")
        for condition, raw in (("gold EDUs", False), ("raw text", True))
    ]
    print(Table(header, rows).as_markdown())


if __name__ == "__main__":
    main()
