"""One chart on matplotlib axes."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import dates, ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from tsterm.data.series import Floats
from tsterm.render.extent import Extent, cropped, x_span
from tsterm.render.figures import number
from tsterm.views.shapes import Axis, Band, Bars, Chart, Layer, Line, Points, Rule, Shade
from tsterm.wording import printable

Colours = Mapping[str, str]

BAND = 0.25
"""The opacity of one band."""
DENSE = 600
"""From so many points, a line is drawn thin."""
MOST_SHAPES = 4000
"""More corners or marks than this add nothing to the picture, and megabytes to an SVG."""
MOSTLY_CLOSED = 2.0
"""Where the times span this many times their steps, as a market's hours do, nights are cut out."""
MARKERS = {"dot": "o", "ring": "o", "cross": "x"}


def draw_chart(axes: Axes, chart: Chart, colours: Colours) -> None:
    """Draw the stretch that the dashboard opens on."""
    window = chart.opening or x_span(chart)
    place = _lay_x_axis(axes, chart.axis, window)
    legend: dict[str, Artist] = {}
    bands = 0
    for layer in chart.layers:
        if isinstance(layer, Rule):
            if layer.vertical and not window[0] <= layer.at <= window[1]:
                continue
            layer = replace(layer, at=float(place(np.array(layer.at)))) if layer.vertical else layer
        elif isinstance(layer, Shade):
            if layer.stop < window[0] or layer.start > window[1]:
                continue
            start, stop = place(np.clip([layer.start - 0.5, layer.stop + 0.5], *window))
            layer = replace(layer, start=float(start), stop=float(stop))
        else:
            layer = cropped(layer, window)
            assert not isinstance(layer, Rule | Shade)
            if not len(layer.x):
                continue
            layer = replace(layer, x=place(layer.x))
        artist = _draw_layer(axes, layer, colours)
        if isinstance(layer, Band):
            # Nested bands darken each other, and their keys must match.
            bands += 1
            artist = Patch(color=colours["band"], alpha=1 - (1 - BAND) ** bands, linewidth=0)
        if layer.label:
            legend[printable(layer.label)] = artist
    _lay_y_axis(axes, chart)
    axes.margins(x=0.05 if chart.square else 0.01)
    if legend:
        place_above: Any = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
        spacing: Any = {"ncols": min(len(legend), 5), "columnspacing": 1.2, "handlelength": 1.4}
        axes.legend(legend.values(), legend.keys(), fontsize="small", **place_above, **spacing)


def _lay_x_axis(axes: Axes, axis: Axis, window: Extent) -> Callable[[Floats], Floats]:
    """Set the ticks, and return what takes a layer's x to the axes' own."""
    if axis.names:
        axes.set_xticks(list(axis.names), [printable(name) for name in axis.names.values()])
    elif axis.kind == "lag":
        seasons = (window[1] - window[0]) / axis.period
        by_season = axis.period > 1 and 1 <= seasons <= 10
        whole = ticker.MaxNLocator(integer=True, steps=[1, 2, 5, 10])
        axes.xaxis.set_major_locator(ticker.MultipleLocator(axis.period) if by_season else whole)
    elif axis.kind == "time" and axis.times is not None:
        return _lay_dates(axes, axis.times.tz_localize(None), window)
    else:
        axes.xaxis.set_major_formatter(_plain_number)
        if axis.kind == "time":
            return lambda x: x + 1
    return lambda x: x


def _lay_dates(axes: Axes, times: pd.DatetimeIndex, window: Extent) -> Callable[[Floats], Floats]:
    days = dates.date2num(times.to_numpy())  # type: ignore[no-untyped-call]
    positions = np.arange(float(len(days)))
    locator = dates.AutoDateLocator(minticks=3, maxticks=8)  # type: ignore[no-untyped-call]
    formatter = dates.ConciseDateFormatter(locator)  # type: ignore[no-untyped-call]
    if len(days) < 3 or np.ptp(days) < MOSTLY_CLOSED * len(days) * np.median(np.diff(days)):
        axes.xaxis_date()
        axes.xaxis.set(major_locator=locator, major_formatter=formatter)
        return lambda x: np.asarray(np.interp(x, positions, days))
    ticks = np.unique(np.linspace(max(window[0], 0), min(window[1], len(days) - 1), 5).astype(int))
    axes.set_xticks(ticks, times[ticks].strftime("%Y-%m-%d\n%H:%M"))
    return lambda x: x


def _lay_y_axis(axes: Axes, chart: Chart) -> None:
    if chart.log_y:
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        if high < 100 * low:
            axes.yaxis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes.yaxis.set_minor_locator(ticker.NullLocator())
    else:
        axes.yaxis.set_major_locator(ticker.MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(_plain_number)
    axes.grid(axis="y")
    axes.set_title(printable(chart.caption), loc="left", size="small", alpha=0.75)
    if chart.square:
        axes.set_aspect("equal", adjustable="datalim")


def _plain_number(value: float, _: float) -> str:
    return number(value, 9).replace("-", "−")


def _draw_layer(axes: Axes, layer: Layer, colours: Colours) -> Artist:
    if isinstance(layer, Band):
        return axes.fill_between(*_thinned(layer), color=colours["band"], alpha=BAND, linewidth=0)
    colour = colours[layer.tone]
    if isinstance(layer, Shade):
        return axes.axvspan(layer.start, layer.stop, color=colour, alpha=0.18, linewidth=0)
    if isinstance(layer, Rule):
        rule = axes.axvline if layer.vertical else axes.axhline
        return rule(layer.at, color=colour, linewidth=1, linestyle="--")
    if isinstance(layer, Line):
        width = 0.8 if len(layer.x) > DENSE else 1.1 if layer.tone == "muted" else 1.8
        return axes.plot(layer.x, layer.y, color=colour, linewidth=width)[0]
    if isinstance(layer, Points):
        style: dict[str, Any] = {"marker": MARKERS[layer.symbol], "linestyle": "none", "zorder": 3}
        style["markersize"] = 3 if len(layer.x) > DENSE / 4 else 5 if layer.symbol == "dot" else 7
        style["fillstyle"] = "none" if layer.symbol == "ring" else "full"
        style["rasterized"] = len(layer.x) > MOST_SHAPES
        return axes.plot(layer.x, layer.y, color=colour, **style)[0]
    return _draw_bars(axes, layer, colours)


def _draw_bars(axes: Axes, bars: Bars, colours: Colours) -> Artist:

    known = np.isfinite(bars.y)
    x, y = bars.x[known], bars.y[known]
    step = float(np.diff(bars.x).min()) if len(bars.x) > 1 else 1.0
    shades = np.full(len(x), colours[bars.tone])
    reach = step * 0.45
    if bars.limit is not None:
        reach = step * 0.3
        shades[np.abs(y) <= bars.limit[known]] = colours["border"]
        edges = np.append(bars.x - step / 2, bars.x[-1] + step / 2)
        limit = np.append(bars.limit, bars.limit[-1])
        axes.fill_between(
            edges, -limit, limit, step="post", color=colours["band"], alpha=0.15, lw=0
        )
    corners = [(x - reach, 0 * y), (x - reach, y), (x + reach, y), (x + reach, 0 * y)]
    shapes = PolyCollection(list(np.transpose(corners, (2, 0, 1))), color=shades, linewidth=0.3)
    axes.add_collection(shapes)
    axes.axhline(0, color=colours["muted"], linewidth=0.8)
    return shapes


def _thinned(band: Band) -> tuple[Floats, Floats, Floats]:
    """Return the outline of a band, with the extremes of each run where it has too many points."""
    starts = np.arange(0, len(band.x), len(band.x) // MOST_SHAPES + 1)
    lower, upper = np.fmin.reduceat(band.lower, starts), np.fmax.reduceat(band.upper, starts)
    return band.x[starts], lower, upper
