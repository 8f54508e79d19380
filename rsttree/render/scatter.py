"""Where the parts of a scatter plot go: a logarithmic scale across, and scores with their intervals upwards."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 52, 470, 14, 264


class Point(NamedTuple):
    series: int
    x: float
    y: float
    low: float
    high: float


class Scatter(NamedTuple):
    """`points` are in pixels, and each tick is its value and its pixel."""

    points: list[Point]
    x_ticks: list[tuple[str, float]]
    y_ticks: list[tuple[int, float]]
    frame: tuple[int, int, int, int] = LEFT, RIGHT, TOP, BOTTOM


def scatter(points: Sequence[Point]) -> Scatter:
    """Axes that hold every point, ending on round numbers. Each x is above 0, and each score from 0 to 100."""
    x_ticks = _logarithmic_ticks(min(point.x for point in points) / 1.15, max(point.x for point in points) * 1.15)
    scores = [score for point in points for score in (point.low, point.y, point.high)]
    step = next(step for step in (2, 5, 10, 20) if max(scores) - min(scores) <= 6 * step)
    lowest, highest = max(ceil(min(scores) / step) - 1, 0), min(floor(max(scores) / step) + 1, 100 // step)
    y_ticks = range(lowest * step, highest * step + 1, step)

    def across(x: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * log10(x / x_ticks[0]) / log10(x_ticks[-1] / x_ticks[0]), 1)

    def up(y: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (y - y_ticks[0]) / (y_ticks[-1] - y_ticks[0]), 1)

    return Scatter(
        [Point(series, across(x), up(y), up(low), up(high)) for series, x, y, low, high in points],
        [(f"{tick:,.10g}", across(tick)) for tick in x_ticks],
        [(tick, up(tick)) for tick in y_ticks],
    )


def _logarithmic_ticks(low: float, high: float) -> list[float]:
    digits = (1, 2, 5) if high / low < 50 else (1,)
    ticks = [digit * 10.0**power for power in range(floor(log10(low)), ceil(log10(high)) + 1) for digit in digits]
    first, last = max(tick for tick in ticks if tick <= low), min(tick for tick in ticks if tick >= high)
    return [tick for tick in ticks if first <= tick <= last]
