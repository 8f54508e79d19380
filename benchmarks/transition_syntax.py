"""How much cleaner a transition model's syntax is on GUM's training text than on dev.

python benchmarks/transition_syntax.py gum/
"""

import argparse
from pathlib import Path

import rsttree
from rsttree.corpora import Corpus, load_corpus
from rsttree.parsers.transition.parser import TransitionParser, as_met_later
from rsttree.render.table import Table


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
    print(Table(["Text", "LAS"], rows).as_markdown())


if __name__ == "__main__":
    main()
