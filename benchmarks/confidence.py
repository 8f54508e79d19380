"""How often the nodes that a model gives each confidence are right: span, nuclearity and fine relation."""

import argparse
from dataclasses import replace

import numpy as np

import rsttree
from rsttree.core.tree import Tree
from rsttree.parsers.claims import Claim, true_claims
from rsttree.render.table import Table

_BINS = 5


def _cells(gold: list[Tree], predicted: list[Tree]) -> list[str]:
    nodes = []
    for truth, tree in zip(gold, predicted, strict=True):
        truths = true_claims(truth)
        nodes += [(node.confidence, Claim.of(tree, node) in truths) for node in tree.branches]
    confidence, right = np.array(nodes, dtype=float).T
    bins = [np.minimum(confidence * _BINS, _BINS - 1).astype(int) == number for number in range(_BINS)]
    error = sum(abs((confidence - right)[inside].sum()) for inside in bins) / len(nodes)
    shares = [f"{right[inside].mean():.0%} of {inside.sum():,}" if inside.any() else "" for inside in bins]
    return [*shares, f"{100 * error:.1f}"]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("corpus")
    arguments.add_argument("models", nargs="+")
    arguments.add_argument("--partition", choices=["dev", "test"], default="test")
    options = arguments.parse_args()
    gold, rows = list(rsttree.load_corpus(options.corpus).partition(options.partition)), []
    for model in options.models:
        raw = (replace(tree.document, edus=(), sentence_starts=()) for tree in gold)
        rows.append([model, *_cells(gold, list(rsttree.load(model).pipe(raw)))])
    ranges = [f"{number / _BINS:.1f}–{(number + 1) / _BINS:.1f}" for number in range(_BINS)]
    print(Table(["Model", *ranges, "Error"], rows).as_markdown())


if __name__ == "__main__":
    main()
