"""Speed and peak memory of `rsttree parse` on a long document and on many short ones, made from GUM's text.

    python benchmarks/scale.py GUM [-m MODEL]

Each line is a whole process. Words a second leave out start-up, which the first line measures.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice, pairwise
from pathlib import Path

import rsttree
from rsttree.render.table import Table


def book(trees, words):
    paragraphs, count = [], 0
    for paragraph in cycle(paragraph for tree in trees for paragraph in tree.text.split("\n\n")):
        if count >= words:
            return ["\n\n".join(paragraphs)]
        paragraphs.append(paragraph)
        count += len(paragraph.split())
    raise ValueError("there is no text")


def sentences(trees, count):
    found = (tree.text[start:end] for tree in trees for start, end in pairwise(tree.document.sentence_starts))
    return list(islice(cycle(found), count))


def measure(texts, model, folder):
    """Seconds and peak megabytes."""
    (folder / "in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    command = [sys.executable, "-m", "rsttree", "parse", folder / "in.jsonl", "-m", model, "-o", folder / "out.jsonl"]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        sys.exit("parsing failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def main():
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("-m", "--model", default="en-small")
    options = arguments.parse_args()
    trees = rsttree.load_corpus(options.gum).train
    inputs = {
        "One sentence": ["Although it rained, we left."],
        "One document of 10,000 words": book(trees, 10_000),
        "One document of 100,000 words": book(trees, 100_000),
        "2,000 documents of a sentence": sentences(trees, 2_000),
        "20,000 documents of a sentence": sentences(trees, 20_000),
    }
    rows, start_up = [], None
    with tempfile.TemporaryDirectory() as folder:
        measure(inputs["One sentence"], options.model, Path(folder))  # any download, and the disk cache
        for name, texts in inputs.items():
            seconds, megabytes = measure(texts, options.model, Path(folder))
            rate = f"{sum(len(text.split()) for text in texts) / (seconds - start_up):,.0f}" if start_up else ""
            start_up = start_up or seconds
            rows.append([name, f"{seconds:.1f}", rate, f"{megabytes:,.0f}"])
    print(Table(["Input", "Seconds", "Words a second", "Peak MB"], rows).as_markdown())


if __name__ == "__main__":
    main()
