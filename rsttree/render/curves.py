"""A training run's losses and dev scores over its epochs, as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from math import ceil, floor, log10

from rsttree.render.text import printable

Curves = Mapping[str, Sequence[tuple[int, float]]]

_COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
_WIDTH, _HEIGHT = 640, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 500, 34, 190


def draw_curves(panels: Mapping[str, Curves]) -> str:
    """One panel below another, each with named curves of (epoch, value). Panels without curves are left out."""
    panels = {title: curves for title, curves in panels.items() if curves}
    epochs = max(epoch for curves in panels.values() for curve in curves.values() for epoch, _ in curve)
    body = "".join(
        f'<g transform="translate(0 {row * _HEIGHT})">{"".join(_panel(title, curves, epochs))}</g>'
        for row, (title, curves) in enumerate(panels.items())
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT * len(panels)}" font-size="12" '
        f'font-family="Helvetica, Arial, sans-serif"><rect width="100%" height="100%" fill="#fff"/>{body}</svg>\n'
    )


def _panel(title: str, curves: Curves, epochs: int) -> Iterator[str]:
    ticks = _ticks([value for curve in curves.values() for _, value in curve])

    def x(epoch: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (epoch - 1) / max(epochs - 1, 1), 1)

    def y(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    yield f'<text x="{_LEFT}" y="{_TOP - 12}" font-weight="bold">{escape(title)}, by epoch</text>'
    for tick in ticks:
        yield f'<path d="M{_LEFT} {y(tick)}H{_RIGHT}" stroke="#ddd"/>'
        yield f'<text x="{_LEFT - 8}" y="{y(tick) + 4}" text-anchor="end">{tick:g}</text>'
    for epoch in range(1, epochs + 1, ceil(epochs / 15)):
        yield f'<text x="{x(epoch)}" y="{_BOTTOM + 18}" text-anchor="middle">{epoch}</text>'
    for number, (name, curve) in enumerate(curves.items()):
        color, points = _COLORS[number % len(_COLORS)], [(x(epoch), y(value)) for epoch, value in curve]
        yield f'<polyline points="{" ".join(f"{a},{b}" for a, b in points)}" fill="none" stroke="{color}"/>'
        yield from (f'<circle cx="{a}" cy="{b}" r="2.5" fill="{color}"/>' for a, b in points)
        yield f'<text x="{_RIGHT + 16}" y="{_TOP + 4 + 18 * number}" fill="{color}">● {escape(printable(name))}</text>'


def _ticks(values: Sequence[float]) -> list[float]:
    """A few round numbers, from below the least value to above the greatest."""
    low, high = min(values), max(values)
    spread = high - low or 1
    power = 10.0 ** floor(log10(spread / 5))
    step = next(power * digit for digit in (1, 2, 5, 10) if spread <= 6 * power * digit)
    return [number * step for number in range(floor(low / step), floor(high / step) + 2)]
