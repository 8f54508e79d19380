"""How training looks in the terminal: a bar during each epoch, and a line after it."""

import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta

from rich.console import Console
from rich.progress import track

from rsttree.parsers.protocol import Item
from rsttree.training import Progress


class ShownProgress(Progress):
    def __init__(self) -> None:
        self._start = time.monotonic()

    def track(self, items: Sequence[Item], description: str) -> Iterable[Item]:
        if sys.stderr.isatty():
            return track(items, description, console=Console(stderr=True), transient=True)
        print(f"{description}: {len(items)} steps", file=sys.stderr)
        return items

    def report(self, epoch: int, losses: Mapping[str, float], scores: Mapping[str, float], best: bool) -> None:
        parts = [
            f"epoch {epoch} at {timedelta(seconds=int(time.monotonic() - self._start))}",
            losses and f"loss: {list_figures(losses, 3)}",
            f"dev: {list_figures(scores, 1)}",
            best and "best so far",
        ]
        print(*filter(None, parts), sep=" | ", file=sys.stderr)


def list_figures(figures: Mapping[str, float], digits: int) -> str:
    return ", ".join(f"{name} {value:.{digits}f}" for name, value in figures.items())
