"""Works out the geometry of a countdown's ring and of the lines on a replay's chart."""

import math
from itertools import groupby
from typing import NamedTuple

from projections.countdowns import Clock
from projections.recap import Series

RING_RADIUS = 16
CIRCUMFERENCE = 2 * math.pi * RING_RADIUS
SEGMENT_GAP = 2
# A longer countdown is drawn as one unbroken arc.
MAX_SEGMENTS = 24
CHART_HEIGHT = 100


class Arc(NamedTuple):
    """A part of a ring. It is drawn as a circle whose outline has a single dash."""

    start: float
    length: float
    is_filled: bool

    @property
    def dash_array(self) -> str:
        return f"{self.length:.2f} {CIRCUMFERENCE:.2f}"

    @property
    def dash_offset(self) -> str:
        return f"{-self.start:.2f}"


def ring_arcs(clock: Clock) -> list[Arc]:
    segment_count = max(clock.start, clock.value, 1)
    if segment_count > MAX_SEGMENTS:
        filled_length = CIRCUMFERENCE * clock.shown / segment_count
        return [Arc(0.0, CIRCUMFERENCE, is_filled=False), Arc(0.0, filled_length, is_filled=True)]
    length = CIRCUMFERENCE / segment_count
    if segment_count > 1:
        length -= SEGMENT_GAP
    return [
        Arc(CIRCUMFERENCE * index / segment_count, length, is_filled=index < clock.shown)
        for index in range(segment_count)
    ]


def step_line_path(series: Series, max_value: int) -> str:
    """Return an SVG path that stays level until the value changes. Each entry is one unit wide."""
    path = ""
    is_pen_down = False
    x = 0
    for value, repeats in groupby(series.values):
        end_x = x + len(list(repeats))
        if value is not None:
            y = CHART_HEIGHT - CHART_HEIGHT * value / max_value
            command = "L" if is_pen_down else "M"
            path += f"{command}{x} {y:.1f}H{end_x}"
        is_pen_down = value is not None
        x = end_x
    return path
