"""The arguments, and the order in which the tables come."""

import argparse
import os
import sys
import time
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import speed
from benchmarks.speed import parsing, tools, training
from benchmarks.speed.bench import Bench
from rsttree.benchmark.running import describe_machine
from rsttree.errors import RstError
from rsttree.parsers.folder import bundled_models

SECTIONS = [*parsing.SECTIONS, *tools.SECTIONS, *training.SECTIONS]
METHOD = """\
The two sides take turns, each in a process of its own. A figure is the median of the rounds. A ratio is the peer's
time a word over ours, with its lowest and highest round in brackets; one without brackets had a single round. Peak MB
is the process's highest resident memory so far. Each Chinese character counts as a word."""
DIPO_METHOD = """\
dipo's parsers have our encoder and relations, untrained heads and their default settings, and take one document a call,
as they have no batch API. Untrained heads would cut and split at random, so dmrst's segmenter runs but is made to give
the gold number of EDUs, and topdown_biaffine, whose time depends on the shape, follows a balanced tree, its cheapest.
Both meet gold EDUs in the API and in training, and the ratio is against the faster. Only dmrst takes raw text, so
it stands for dipo elsewhere. Its command reads a checkpoint without frozen weights or optimiser state, offline."""


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give 1 or more")
    return int(text)


def absolute(text: str) -> Path:
    """Links are kept, since an environment's interpreter is one."""
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed", description=speed.__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add, models = parser.add_argument, bundled_models()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    add("gum", type=absolute, metavar="GUM", help="GUM's folder")
    add("--gcdt", type=absolute, help="GCDT's folder, without which Chinese models are left out")
    add("--peers", type=absolute, metavar="PYTHON")
    add("--sections", nargs="+", choices=SECTIONS, default=SECTIONS, metavar="NAME", help=", ".join(SECTIONS))
    add("--models", nargs="+", choices=models, default=models, metavar="NAME", help=", ".join(models))
    add("--device", choices=["cpu", "cuda"], default="cpu", help="for both sides (%(default)s)")
    for flag, default, meaning in [
        ("--repeats", 3, "rounds; slow jobs get one fewer, and the slowest only one"),
        ("--threads", cores, "for both sides"),
        ("--documents", 1_000, "how many make a batch"),
        ("--document-words", 15, "the least length of each"),
        ("--article-words", 800, "the length of the article and of each training document"),
        ("--book-words", 40_000, "the length of the book"),
        ("--transition-documents", 16, "how many the transition parser trains on"),
    ]:
        add(flag, type=positive, default=default, metavar="N", help=f"{meaning} (%(default)s)")
    return parser.parse_args()


def main() -> None:
    options, started = read_arguments(), time.perf_counter()
    print(
        f"{describe_machine()}. Device: {options.device}. Threads: {options.threads}.", METHOD, sep="\n\n", flush=True
    )
    if options.peers:
        print(f"\n{DIPO_METHOD}", flush=True)
    with TemporaryDirectory() as folder, Bench(options, Path(folder)) as bench:
        for table in chain(parsing.tables(bench), tools.tables(bench), training.tables(bench)):
            print(f"\n{table}", flush=True)
            print(f"{time.perf_counter() - started:.0f} s so far", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except RstError as error:
        sys.exit(f"error: {error}")
