"""What a model loses from raw text when the dev texts of GUM or GCDT are typed and saved in other ways.

python benchmarks/rewrites.py CORPUS [-m MODEL]
"""

import argparse
import textwrap
import unicodedata
from bisect import bisect_left
from pathlib import Path

import numpy as np

import rsttree
from rsttree import Document, Tree
from rsttree.files import decode
from rsttree.parsers.reading import Reading
from rsttree.render.table import Table

MARKDOWN = [
    (r"(?m)^(?=[^\n]{0,60}\w$)", "## "),  # a short paragraph with no stop
    (r"(?m)^(?=[^#\n][^\n]{0,150}$)", "- "),
    (r"(?<= )(?=[a-z]{11} )|(?<= [a-z]{11})(?= )", "**"),
]
CURLY = [(r'(?<![^\s(\[])"', "“"), ('"', "”"), (r"(?<![^\s(\[“])'", "‘"), ("'", "’")]
ONE_A_LINE = [(r"\n\n", "\n")]


def edited(tree, rules):
    """The tree over its text after some replacements."""
    text = Reading(tree.text, np.arange(len(tree.text) + 1))
    for pattern, replacement in rules:
        text = text.replace(pattern, replacement)
    cuts = np.searchsorted(text.offsets, [edu.start for edu in tree.document.edus]).tolist()
    return Tree(Document(text.text).cut_at(cuts), tree.nodes)


def wrapped(tree):
    lines = [textwrap.fill(p, 72, break_long_words=False, break_on_hyphens=False) for p in tree.text.split("\n\n")]
    return Tree(Document("\n\n".join(lines), tree.document.edus), tree.nodes)


def tokenised(tree, gum):
    starts = [edu.start for edu in tree.document.edus]
    paragraphs = [bisect_left(starts, start) for start in tree.document.paragraph_starts]
    edus = rsttree.read(gum / "rst" / "rstweb" / f"{tree.document.name}.rs4").edus
    return Tree(Document.from_edus(edus, paragraphs), tree.nodes)


def saved(tree, encodings):
    """The text after a trip through the first of the encodings that can hold it."""
    encoding = next(name for name in encodings if tree.text.encode(name, "replace").decode(name) == tree.text)
    return decode(tree.text.encode(encoding))


def english_rewrites(gum):
    decomposed = [(r"[^\0-\x7f]", lambda match: unicodedata.normalize("NFD", match[0]))]
    return {
        "As published": (lambda tree: tree, ["utf-8"]),
        "Windows-1252 or UTF-16, with CRLF": (lambda tree: edited(tree, [("\n", "\r\n")]), ["cp1252", "utf-16"]),
        "Byte-order mark": (lambda tree: tree, ["utf-8-sig"]),
        "Hard-wrapped at 72": (wrapped, ["utf-8"]),
        "One paragraph a line": (lambda tree: edited(tree, ONE_A_LINE), ["utf-8"]),
        "Markdown headings, bullets and bold": (lambda tree: edited(tree, MARKDOWN), ["utf-8"]),
        "Curly quotes": (lambda tree: edited(tree, CURLY), ["utf-8"]),
        "Decomposed accents": (lambda tree: edited(tree, decomposed), ["utf-8"]),
        "Non-breaking spaces": (lambda tree: edited(tree, [(r"(?<=[\d.,]) ", "\xa0")]), ["utf-8"]),
        "Pre-tokenised": (lambda tree: tokenised(tree, gum), ["utf-8"]),
        "Wrapped with no blank lines (loses some breaks)": (lambda tree: edited(wrapped(tree), ONE_A_LINE), ["utf-8"]),
        "No paragraph breaks (loses them all)": (lambda tree: edited(tree, [(r"\n\n", " ")]), ["utf-8"]),
    }


CHINESE_REWRITES = {
    "As published": (lambda tree: tree, ["utf-8"]),
    "No blank lines (makes paragraphs of line breaks)": (lambda tree: edited(tree, ONE_A_LINE), ["utf-8"]),
    "No paragraph breaks (loses them all)": (lambda tree: edited(tree, [(r"\n+", "")]), ["utf-8"]),
}


def main():
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("corpus", type=Path)
    arguments.add_argument("-m", "--model")
    options = arguments.parse_args()
    corpus, parser = rsttree.load_corpus(options.corpus), rsttree.load(options.model)
    rewrites = CHINESE_REWRITES if corpus.language == "zh" else english_rewrites(options.corpus)
    rows = []
    for name, (rewrite, encodings) in rewrites.items():
        gold = [rewrite(tree) for tree in corpus.dev]
        report = rsttree.evaluate(gold, parser.pipe(saved(tree, encodings) for tree in gold))
        rows.append([name, f"{report.parseval.full.f1:.1f}", f"{report.segmentation.f1:.1f}"])
    print(Table(["Text", "Full", "Segmentation"], rows).as_markdown())


if __name__ == "__main__":
    main()
