"""The line above a chart: its caption and legend, or what lies under the cursor."""

from collections.abc import Iterator, Sequence

import numpy as np
from rich.segment import Segment

from tsterm.render.appearance import Appearance, Row
from tsterm.render.extent import curves
from tsterm.render.figures import number
from tsterm.render.marks import swatch
from tsterm.render.prose import shorten
from tsterm.render.ruler import name_of
from tsterm.views.shapes import Band, Bars, Chart, Curve, Layer, Shade

UNLIMITED = 10_000
"""A width at which nothing is left out."""


def legend(chart: Chart, width: int, appearance: Appearance) -> Row:
    labelled = {layer.label: layer for layer in chart.layers if layer.label}
    entries = [
        [swatch(layer, chart.layers, appearance), appearance.write(f" {label}", "muted")]
        for label, layer in labelled.items()
    ]
    caption = [[appearance.write(chart.caption, "muted")]] if chart.caption else []
    whole = [entry for entry in entries if Segment.get_line_length(entry) <= width]
    return _fitted(caption + whole, width, appearance)


def read_out(chart: Chart, x: float, width: int, appearance: Appearance) -> Row:
    place = [appearance.write(name_of(x, chart.axis), "accent", bold=True)]
    full = _fitted(
        [place, *_readings(chart.layers, x, appearance, named=True)], UNLIMITED, appearance
    )
    if Segment.get_line_length(full) <= width:
        return full
    return _fitted([place, *_readings(chart.layers, x, appearance, named=False)], width, appearance)


def _readings(
    layers: Sequence[Layer], x: float, appearance: Appearance, named: bool
) -> Iterator[Row]:
    for layer in sorted(layers, key=lambda layer: isinstance(layer, Band)):
        if not isinstance(layer, Curve) or not len(hits := np.flatnonzero(layer.x == x)):
            continue
        values = [float(curve[hits[0]]) for curve in curves(layer).values()]
        name = [appearance.write(f"{layer.label} ", "muted")] if named and layer.label else []
        if isinstance(layer, Band):
            if values[0] < values[1]:
                yield [*name, appearance.write(" to ".join(number(value, 5) for value in values))]
        elif isinstance(layer, Bars):
            limit = [
                appearance.write(f" ±{number(value, 2)}", "muted") for value in values[1:] if named
            ]
            yield [*name, appearance.write(number(values[0], 3), layer.tone, bold=True), *limit]
        elif layer.label or layer.tone != "muted":
            yield [*name, appearance.write(number(values[0], 6), layer.tone, bold=True)]
    for layer in layers:
        if isinstance(layer, Shade) and layer.label and layer.start <= x <= layer.stop:
            yield [appearance.write(layer.label, layer.tone)]


def _fitted(entries: Sequence[Row], width: int, appearance: Appearance) -> Row:
    """Join the entries that fit whole. Only the first is ever shortened."""
    if not entries:
        return []
    *lead, last = entries[0]
    room = width - Segment.get_line_length(lead)
    row = [*lead, Segment(shorten(last.text, room, appearance), last.style)]
    for entry in entries[1:]:
        if Segment.get_line_length(row + entry) + 2 <= width:
            row += [Segment("  "), *entry]
    return row
