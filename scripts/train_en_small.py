"""Train en-small: on GUM, then on trees that en-base gives other texts, then on GUM again.

python scripts/train_en_small.py GUM NLTK_DATA -o FOLDER

NLTK_DATA has `corpora/brown` and `corpora/masc_tagged`, unzipped; only their words are used. Each stage is kept in
FOLDER, and a second run goes on where the first stopped. The model is FOLDER/en-small.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import rsttree
from rsttree.corpora import load_corpus
from rsttree.parsers.folder import MANIFEST

_DISTILLING = "epochs=1 segmentation_weight=8 learning_rate=7e-4 dropout=0.1 piece_dropout=0.0 excerpts=2"
STAGES = {
    "first": "",
    "second": "epochs=3 seed=1 segmentation_weight=8 learning_rate=3e-4 encoder_learning_rate=1e-4",
    "distilled": _DISTILLING,
    "distilled-again": f"{_DISTILLING} seed=1",
    "en-small": "epochs=2 segmentation_weight=8 learning_rate=1.5e-4 encoder_learning_rate=3e-5",
}
_WORDS_A_TEXT, _FEWEST_WORDS = 600, 100
_TEXTS_A_FILE = {"brown": 2, "masc_tagged": 6}
_LEFT_OUT = {"email", "spam", "twitter", "movie-script"}  # headers, addresses and stage directions
_SPACING = [
    (r"([?!;:]) \1", r"\1"),
    (r"'' ([.,?!])", r"\1 ''"),
    (r'" (.*?) "', r'"\1"'),
    (r"`` | ''", '"'),
    (r" (n't|['’] ?(?:s|m|d|re|ve|ll)|’ t)\b", lambda clitic: clitic[1].replace(" ", "")),
    (r" ([,.;:?!%)\]”])", r"\1"),
    (r"([(\[$“]) ", r"\1"),
]


def untagged_texts(corpora: Path) -> Iterator[str]:
    """Passages of whole paragraphs from the start of each file, spaced as people write."""
    genres = dict(line.rsplit(" ", 1) for line in (corpora / "masc_tagged/categories.txt").read_text().splitlines())
    files = {
        "brown": sorted((corpora / "brown").glob("c???")),
        "masc_tagged": [corpora / "masc_tagged" / name for name, genre in genres.items() if genre not in _LEFT_OUT],
    }
    for corpus, paths in files.items():
        tag = r"/[^/\s]*(?!\S)" if corpus == "brown" else r"_[^_\s]*(?!\S)"
        for path in paths:
            tokens = re.sub(tag, "", path.read_text(encoding="utf-8"))
            yield from _passages([_respaced(part) for part in re.split(r"\n\s*\n", tokens)])[: _TEXTS_A_FILE[corpus]]


def _respaced(tokens: str) -> str:
    text = " ".join(tokens.split())
    for pattern, replacement in _SPACING:
        text = re.sub(pattern, replacement, text)
    return text


def _passages(paragraphs: list[str]) -> list[str]:
    passages = [""]
    for paragraph in filter(None, paragraphs):
        if len(passages[-1].split()) >= _WORDS_A_TEXT:
            passages.append("")
        passages[-1] += f"{paragraph}\n\n"
    return [passage.strip() for passage in passages if _FEWEST_WORDS <= len(passage.split()) <= 3 * _WORDS_A_TEXT]


def write_model_labelled(gum: Path, corpora: Path, folder: Path) -> None:
    """A corpus of en-base's trees and GUM's training trees, with GUM's dev."""
    gold = load_corpus(gum)
    for partition in "train", "dev":
        for tree in gold.partition(partition):
            rsttree.write(tree, folder / partition / f"{tree.document.name}.json")
    texts = {folder / "train" / f"{number:04}.json": text for number, text in enumerate(untagged_texts(corpora))}
    missing = [path for path in texts if not path.exists()]
    for path, tree in zip(missing, rsttree.load("en-base").pipe(texts[path] for path in missing), strict=True):
        rsttree.write(tree, path)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("gum", type=Path)
    options.add_argument("nltk_data", type=Path)
    options.add_argument("-o", "--output", type=Path, required=True)
    given = options.parse_args()
    write_model_labelled(given.gum, given.nltk_data / "corpora", given.output / "trees")
    start = []
    for stage, settings in STAGES.items():
        folder, corpus = given.output / stage, "trees" if _DISTILLING in settings else given.gum.resolve()
        if not (folder / MANIFEST).exists() or (folder / "unfinished").exists():
            command = ["train", "topdown-gan", corpus, "-o", stage, "--preset", "en-small", "--resume"]
            command += [f"--set={setting}" for setting in [*settings.split(), *start]]
            subprocess.run([sys.executable, "-m", "rsttree", *command], cwd=given.output, check=True)
        start = [f"start_from={stage}"]


if __name__ == "__main__":
    main()
