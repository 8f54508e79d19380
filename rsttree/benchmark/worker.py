"""Runs one model in a process of its own, so that no other model's imports or memory count for or against it."""

import os
import pickle
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from rsttree.core.document import Document
from rsttree.core.tree import Tree
from rsttree.errors import RstError

_MEGABYTE = 1e6
_FIRST_TEXT = 200  # characters parsed as part of loading, since some models load their parts on first use


@dataclass(frozen=True)
class Measured:
    """`trees` and `seconds` have an entry for each batch of documents. `cost` has the fields of a `Cost`."""

    trees: list[list[Tree]]
    seconds: list[float]
    cost: dict[str, Any]


def measure(model: str, device: str, batches: list[list[Document]]) -> Measured:
    """Load the model in a new interpreter and time it on each batch."""
    with TemporaryDirectory() as folder:  # private to this user, so the pickles in it are our own
        job = Path(folder) / "job.pickle"
        job.write_bytes(pickle.dumps((model, device, batches)))
        command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()", str(job)]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        process = subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=False)
        if process.returncode:
            raise RstError(f"{model}: its process ended with status {process.returncode}; if memory ran out, free some")
        outcome: Measured | RstError = pickle.loads(job.read_bytes())
    if isinstance(outcome, RstError):
        raise outcome
    return outcome


def serve() -> None:
    job = Path(sys.argv[1])
    model, device, batches = pickle.loads(job.read_bytes())
    outcome: Measured | RstError
    try:
        outcome = _run(model, device, batches)
    except (RstError, OSError) as error:
        outcome = RstError(str(error) if model in str(error) else f"{model}: {error}")
    except KeyboardInterrupt:
        outcome = RstError(f"{model}: interrupted")
    job.write_bytes(pickle.dumps(outcome))


def _run(model: str, device: Any, batches: list[list[Document]]) -> Measured:
    started = perf_counter()
    from rsttree.pipeline import load

    pipeline = load(model, device)
    pipeline.parser.parse([Document(batches[0][0].text.strip()[:_FIRST_TEXT])])
    load_seconds = perf_counter() - started
    trees, seconds = [], []
    for documents in batches:
        started = perf_counter()
        trees.append(list(pipeline.pipe(documents)))
        seconds.append(perf_counter() - started)
    cuda = sys.modules["torch"].cuda if "torch" in sys.modules else None
    gpu_bytes = cuda.max_memory_reserved() if cuda and cuda.is_initialized() else 0
    cost = {
        "device": cuda.get_device_name() if cuda and gpu_bytes else "cpu",
        "load_seconds": load_seconds,
        "peak_memory_mb": _peak_memory_mb(),
        "peak_gpu_memory_mb": gpu_bytes / _MEGABYTE or None,
        "folder_mb": sum(path.stat().st_size for path in pipeline.manifest.paths(pipeline.folder).values()) / _MEGABYTE,
        "parameters": pipeline.parameters,
        "encoder": pipeline.manifest.encoder,
    }
    return Measured(trees, seconds, cost)


def _peak_memory_mb() -> float | None:
    if sys.platform == "linux":  # where `getrusage` would count the parent's memory too
        return int(re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[0]) * 1024 / _MEGABYTE
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MEGABYTE
    return None
