"""A run's record in its model folder: a JSON line for each epoch, and a plot of them."""

import json
from collections.abc import Mapping
from pathlib import Path

from rsttree.files import write_atomically
from rsttree.render.curves import Curves, draw_curves

LOG, PLOT = "log.jsonl", "log.svg"
_ADVERSARIAL = {"generator", "discriminator"}


def record_epoch(folder: Path, epoch: int, losses: Mapping[str, float], scores: Mapping[str, float]) -> None:
    """An epoch that a resumed run repeats replaces its earlier line."""
    lines = (folder / LOG).read_bytes().splitlines() if (folder / LOG).exists() else []
    entries = [entry for entry in map(json.loads, lines) if entry["epoch"] < epoch]
    entries.append({"epoch": epoch, "losses": losses, "dev": scores})
    write_atomically(folder / LOG, "".join(json.dumps(entry) + "\n" for entry in entries))

    def curves(part: str, adversarial: bool = False) -> Curves:
        names = [name for name in entries[-1][part] if (name in _ADVERSARIAL) == adversarial]
        return {name: [(e["epoch"], e[part][name]) for e in entries if name in e[part]] for name in names}

    panels = {"Parser losses": curves("losses"), "Adversarial losses": curves("losses", True), "Dev F1": curves("dev")}
    write_atomically(folder / PLOT, draw_curves(panels))
