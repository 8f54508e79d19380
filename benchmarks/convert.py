"""Time whole processes that convert GUM's rs4 files to rsd: rsttree against rst2dep.

    python benchmarks/convert.py GUM_FOLDER --rst2dep PYTHON

PYTHON is the interpreter of an environment that has rst2dep. Without it, only rsttree is timed.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def seconds(command: list[str], expected_files: int) -> float:
    """The wall time of a command, whose last argument is to be its output folder."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run([*command, folder], check=True, capture_output=True)
        elapsed = time.perf_counter() - start
        if len(list(Path(folder).glob("*.rsd"))) != expected_files:
            sys.exit(f"{' '.join(command)} did not write {expected_files} files")
    return elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gum", type=Path)
    parser.add_argument("--rst2dep", metavar="PYTHON")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    folder = arguments.gum / "rst" / "rstweb"
    files = sorted(folder.glob("*.rs4"), key=lambda path: path.stat().st_size)
    if not files:
        sys.exit(f"{folder} has no rs4 files")
    middling = files[len(files) // 2]
    print(f"Median of {arguments.runs} runs, taken in turns")
    for label, count, ours, theirs in [
        ("one file", 1, middling, middling),
        (f"{len(files)} files", len(files), folder, folder / "*.rs4"),
    ]:
        commands = {"rsttree": [sys.executable, "-m", "rsttree", "convert", str(ours), "--to", "rsd", "-o"]}
        if arguments.rst2dep:
            commands["rst2dep"] = [arguments.rst2dep, "-m", "rst2dep", "-f", "rs4", str(theirs), "--outdir"]
        rounds = [[seconds(command, count) for command in commands.values()] for _ in range(arguments.runs)]
        medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
        figures = [f"{name} {median:.2f} s" for name, median in zip(commands, medians, strict=True)]
        ratio = [f"{medians[1] / medians[0]:.1f} times as fast"] if arguments.rst2dep else []
        print(f"{label}: {', '.join(figures + ratio)}")


if __name__ == "__main__":
    main()
