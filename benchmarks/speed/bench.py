"""What every section shares: the options, the corpora, a scratch folder and the worker processes."""

import json
import os
import subprocess
import sys
from argparse import Namespace
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp
from typing import Any, Self

from benchmarks.speed.race import Timing
from rsttree.corpora import Corpus, load_corpus
from rsttree.errors import RstError

_ROOT = Path(__file__).parents[2]
_TUNING = ("MALLOC_", "OMP_", "MKL_", "TOKENIZERS_PARALLELISM", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
_THREAD_COUNTS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")


class Worker:
    """A module of `workers`, running until it is closed. A request names one of its functions."""

    def __init__(self, python: str | Path, module: str, environment: dict[str, str]) -> None:
        self.module, self.log = module, TemporaryFile("w+", errors="replace")  # noqa: SIM115
        command, pipe = [python, "-m", f"benchmarks.speed.workers.{module}"], subprocess.PIPE
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=self.log, text=True, cwd=_ROOT, env=environment
        )

    def ask(self, function: str, **arguments: object) -> Any:
        assert self.process.stdin and self.process.stdout
        with suppress(BrokenPipeError):
            print(json.dumps([function, arguments], default=str), file=self.process.stdin, flush=True)
        if answer := self.process.stdout.readline():
            return json.loads(answer)
        status = self.process.wait()
        self.log.seek(0)
        raise RstError(f"{self.module}.{function} ended with status {status}:\n{self.log.read()[-3000:]}")

    def time(self, function: str, words: int = 1, **arguments: object) -> Timing:
        return Timing(words=words, **self.ask(function, **arguments))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()
        self.log.close()


class Bench(ExitStack):
    def __init__(self, options: Namespace, scratch: Path) -> None:
        super().__init__()
        self.options, self.scratch = options, scratch
        self.slow_repeats = max(options.repeats - 1, 1)
        untuned = {name: value for name, value in os.environ.items() if not name.startswith(_TUNING)}
        self.environment = untuned | dict.fromkeys(_THREAD_COUNTS, str(options.threads))
        self.peer_environment = self.environment | {"HF_HUB_OFFLINE": "1"}  # or it would wait for the hub

    @cached_property
    def corpora(self) -> dict[str, Corpus]:
        """By language."""
        corpora = map(load_corpus, filter(None, [self.options.gum, self.options.gcdt]))
        return {corpus.language: corpus for corpus in corpora}

    def wants(self, *sections: str) -> bool:
        return not set(sections).isdisjoint(self.options.sections)

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    def our_worker(self) -> Worker:
        return Worker(sys.executable, "ours", self.environment)

    def dipo_worker(self) -> Worker:
        return Worker(self.options.peers, "peer", self.peer_environment)

    def time_ours(self, *arguments: object, outputs: int = 0) -> Timing:
        """A whole `rsttree` process. With `outputs`, it is given a new folder and must write that many files."""
        return self._time([sys.executable, "-m", "rsttree", *arguments], self.environment, "-o", outputs)

    def time_peer(self, *arguments: object, output_flag: str, outputs: int) -> Timing:
        """The same for the peer that the first argument names."""
        return self._time([self.options.peers, "-m", *arguments], self.peer_environment, output_flag, outputs)

    @cached_property
    def _launcher(self) -> Worker:
        return self.enter_context(Worker(sys.executable, "launcher", self.environment))

    def _time(self, command: list[object], environment: dict[str, str], output_flag: str, outputs: int) -> Timing:
        folder = self.new_folder()
        command = [*command, output_flag, folder] if outputs else command
        timing = self._launcher.time("run", command=command, environment=environment)
        if len(list(folder.iterdir())) != outputs:
            raise RstError(f"{' '.join(map(str, command))} did not write {outputs} files")
        return timing
