"""Draws the host kernels' speed-ups as an SVG bar chart."""

import math
from html import escape

from .host import Timing
from .tables import times

WIDTH, LEFT, RIGHT, TOP, ROW = 760, 130, 60, 84, 26
# The tables' gains grow without bound with their size, and would flatten all other bars.
LONGEST = 32
HONE, REFERENCE, INK, GRID = "#0969da", "#afb8c1", "#1f2328", "#d8dee4"


def _x(ratio: float) -> float:
    """A logarithmic scale from half as fast to LONGEST."""
    share = (math.log2(min(max(ratio, 0.5), LONGEST)) + 1) / (math.log2(LONGEST) + 1)
    return round(LEFT + share * (WIDTH - LEFT - RIGHT), 1)


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {attributes}>{escape(text)}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{colour}"/>'


def _bar(y: float, ratio: float, colour: str, label: str) -> list[str]:
    start, end = sorted([_x(1), _x(ratio)])
    cut = [_box(end - 12, y, 3, 10, "white")] if ratio > LONGEST else []
    return [_box(start, y, max(end - start, 1), 10, colour), *cut,
            _text(end + 5, y + 9, times(ratio), f'font-size="10.5" fill="{label}"')]


def draw(timings: list[Timing]) -> str:
    bottom = TOP + ROW * len(timings)
    parts = [
        _box(0, 0, WIDTH, bottom + 12, "white"),
        _text(16, 26, "Speed-up over the original, each under the best of GCC, Clang and Polly",
              'font-size="15" font-weight="600"'),
        _box(16, 39, 22, 10, HONE), _text(44, 48, "hone"),
        _box(96, 39, 22, 10, REFERENCE), _text(124, 48, "tuned reference, same bits"),
    ]
    for power in range(-1, int(math.log2(LONGEST)) + 1):
        x = _x(2.0**power)
        parts += [_box(x - 0.5, TOP - 6, 1, bottom - TOP + 6, GRID if power else INK),
                  _text(x, TOP - 12, f"{2.0**power:g}×", 'text-anchor="middle"')]
    for row, timing in enumerate(timings):
        y = TOP + row * ROW
        parts += [_text(LEFT - 10, y + 14, timing.kernel.name, 'text-anchor="end"'),
                  *_bar(y, timing.hone.median, HONE, HONE),
                  *_bar(y + 10, timing.reference.median, REFERENCE, "#57606a")]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 12}" '
        f'viewBox="0 0 {WIDTH} {bottom + 12}" font-family="sans-serif" font-size="12" '
        f'fill="{INK}">', *parts, "</svg>\n"])
