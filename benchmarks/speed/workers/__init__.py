"""The processes that are timed. This module needs only the standard library, so the peers' Python can run it too."""

import json
import os
import resource
import sys
import time
from collections.abc import Callable

Measured = dict[str, float]


def serve(*functions: Callable[..., object]) -> None:
    """Answer requests, each a line of JSON. `wait` is answered as soon as the imports are over."""
    by_name = {function.__name__: function for function in functions} | {"wait": lambda: None}
    with os.fdopen(os.dup(1), "w") as answers:
        os.dup2(2, 1)  # whatever a library prints goes to the log
        for line in sys.stdin:
            name, arguments = json.loads(line)
            print(json.dumps(by_name[name](**arguments)), file=answers, flush=True)


def clock() -> float:
    """The time, once any GPU has caught up."""
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter()


def measured(seconds: float, usage: resource.struct_rusage | None = None) -> Measured:
    peak = (usage or resource.getrusage(resource.RUSAGE_SELF)).ru_maxrss
    return {"seconds": seconds, "peak_mb": peak * (1 if sys.platform == "darwin" else 1024) / 1e6}
