"""Times whole commands. It stays small, because a child's peak memory starts from its parent's."""

import os
import subprocess
import sys

from benchmarks.speed.workers import Measured, clock, measured, serve


def run(command: list[str], environment: dict[str, str]) -> Measured:
    started = clock()
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = clock() - started
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return measured(seconds, usage)


if __name__ == "__main__":
    serve(run)
