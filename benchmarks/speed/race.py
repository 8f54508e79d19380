"""Timing contenders in turn, and the tables of what came out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

from rsttree.render.table import Table


class Timing(NamedTuple):
    seconds: float
    peak_mb: float
    words: int = 1
    encoder_seconds: float | None = None

    @property
    def pace(self) -> float:
        return self.seconds / self.words


Contenders = Mapping[str, Callable[[int], Timing]]
"""By name. Each is given the number of the round."""


class Result(NamedTuple):
    work: str
    name: str
    ours: list[Timing]
    peer: str
    theirs: list[Timing]


def race(work: str, ours: Contenders, peers: Contenders, rounds: int) -> list[Result]:
    """A result for each of ours. Only the peer that is fastest in the first round goes on."""
    timings = {name: [run(0)] for name, run in {**ours, **peers}.items()}
    peer = min(peers, key=lambda name: timings[name][0].pace, default="")
    remaining = {**ours, peer: peers[peer]} if peer else ours
    for number in range(1, rounds):
        for name, run in remaining.items():
            timings[name].append(run(number))
    return [Result(work, name, timings[name], peer, timings.get(peer, [])) for name in ours]


def _middle(values: Iterable[float], style: str) -> str:
    values = list(values)
    return format(median(values), style) if values else ""


def _ratio(result: Result) -> str:
    ratios = [theirs.pace / ours.pace for ours, theirs in zip(result.ours, result.theirs, strict=False)]
    return _middle(ratios, ".1f") + (f" ({min(ratios):.1f}–{max(ratios):.1f})" if len(ratios) > 1 else "")


def _rates(timings: Sequence[Timing]) -> dict[str, str]:
    shares = (timing.encoder_seconds / timing.seconds for timing in timings if timing.encoder_seconds)
    return {
        "words": _middle((timing.words for timing in timings), ",.0f"),
        "words a second": _middle((1 / timing.pace for timing in timings), ",.0f"),
        "in the encoder": _middle(shares, ".0%"),
    }


def _seconds(timings: Sequence[Timing]) -> dict[str, str]:
    return {"seconds": _middle((timing.seconds for timing in timings), ".2f")}


def _cells(result: Result, describe: Callable[[Sequence[Timing]], dict[str, str]]) -> dict[str, str]:
    ours, theirs = (
        describe(timings) | {"peak MB": f"{max(timing.peak_mb for timing in timings):,.0f}" if timings else ""}
        for timings in (result.ours, result.theirs)
    )
    return {
        "Work": result.work,
        **{title[0].upper() + title[1:]: cell for title, cell in ours.items()},
        "Peer": result.peer,
        **{f"Its {title}": cell for title, cell in theirs.items()},
        "Ratio": _ratio(result),
    }


def tabulate(title: str, results: Sequence[Result], whole_processes: bool = False) -> str:
    """Markdown, without empty columns. Where several of ours ran, each has a heading row."""
    cells = [_cells(result, _seconds if whole_processes else _rates) for result in results]
    header = [column for column in cells[0] if any(row[column] for row in cells)]
    groups: dict[str, list[list[str]]] = {}
    for result, row in zip(results, cells, strict=True):
        groups.setdefault(result.name, [[result.name]]).append([row[column] for column in header])
    rows = [row for group in groups.values() for row in (group if len(groups) > 1 else group[1:])]
    return f"### {title}\n\n{Table(header, rows).as_markdown()}"
