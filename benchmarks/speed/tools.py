"""The commands that need no model, as whole processes: convert beside rst2dep, eval, and drawing."""

from collections.abc import Iterator
from pathlib import Path

import rsttree
from benchmarks.speed.bench import Bench
from benchmarks.speed.race import Result, Timing, race, tabulate
from benchmarks.speed.texts import joined
from rsttree.errors import RstError

SECTIONS = ["convert", "eval", "drawing"]
_DOCUMENTS_IN_LONG_TREE = 40


def tables(bench: Bench) -> Iterator[str]:
    if not bench.wants(*SECTIONS):
        return
    folder = bench.options.gum / "rst" / "rstweb"
    files = sorted(folder.glob("*.rs4"), key=lambda path: path.stat().st_size)
    if not files:
        raise RstError(f"{folder} has no rs4 files")
    middling = files[len(files) // 2]
    bench.time_ours("convert", middling, "--to", "rsd")  # leaves the bytecode that installing would
    if bench.wants("convert"):
        results = _convert(bench, "One file", middling, middling, 1)
        results += _convert(bench, f"{len(files)} files", folder, folder / "*.rs4", len(files))
        yield tabulate("Converting rs4 to rsd, whole process", results, whole_processes=True)
    if bench.wants("eval", "drawing"):
        long_tree = joined([rsttree.read(path) for path in sorted(files)[:_DOCUMENTS_IN_LONG_TREE]])
        rsttree.write(long_tree, long_file := bench.new_folder() / "long.rs3")
        trees = {"one file": middling, f"one tree of {len(long_tree.edus):,} EDUs": long_file}
        commands = _commands(bench, trees, {f"{len(files)} files": folder})
        results = [result for work, arguments in commands for result in _alone(bench, work, arguments)]
        yield tabulate("Scoring and drawing, whole process", results, whole_processes=True)


def _convert(bench: Bench, work: str, path: Path, pattern: Path, count: int) -> list[Result]:
    def ours(_: int) -> Timing:
        return bench.time_ours("convert", path, "--to", "rsd", outputs=count)

    def rst2dep(_: int) -> Timing:
        return bench.time_peer("rst2dep", "-f", "rs4", pattern, output_flag="--outdir", outputs=count)

    rounds = bench.options.repeats if count == 1 else bench.slow_repeats
    return race(work, {"rsttree": ours}, {"rst2dep": rst2dep} if bench.options.peers else {}, rounds)


def _commands(bench: Bench, trees: dict[str, Path], folders: dict[str, Path]) -> Iterator[tuple[str, list[object]]]:
    if bench.wants("eval"):
        for name, path in (trees | folders).items():
            yield f"eval, {name}", ["eval", path, path]
    if bench.wants("drawing"):
        for kind in "terminal", "svg", "html":
            for name, path in trees.items():
                yield f"show as {kind}, {name}", ["show", path, "--to", kind]


def _alone(bench: Bench, work: str, arguments: list[object]) -> list[Result]:
    return race(work, {"rsttree": lambda _: bench.time_ours(*arguments)}, {}, bench.slow_repeats)
