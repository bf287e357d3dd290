"""How far the layers of a chart reach, and what is left of them inside a window."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tsterm.data.series import Floats
from tsterm.views.shapes import Band, Bars, Chart, Curve, Layer, Line, Rule

Extent = tuple[float, float]


def curves(layer: Curve) -> dict[str, Floats]:
    """Return the arrays that run along a layer's x, by field."""
    if isinstance(layer, Band):
        return {"lower": layer.lower, "upper": layer.upper}
    if isinstance(layer, Bars) and layer.limit is not None:
        return {"y": layer.y, "limit": layer.limit}
    return {"y": layer.y}


def x_span(chart: Chart) -> Extent:
    moments = [layer.at for layer in chart.layers if isinstance(layer, Rule) and layer.vertical]
    along = [layer.x for layer in chart.layers if isinstance(layer, Curve)]
    return _span([np.array(moments), *along])


def y_span(layers: Sequence[Layer], positive: bool) -> Extent:
    """Return the range of all values or, for a log axis, of those above zero."""
    arrays = _heights(layers)
    return _span(values[values > 0] for values in arrays) if positive else _span(arrays)


def cropped(layer: Layer, window: Extent) -> Layer:
    """Return the part of a layer in a window. A curve that leaves it is cut at the edge."""
    if not isinstance(layer, Curve) or not len(layer.x):
        return layer
    x, arrays = layer.x, {"x": layer.x, **curves(layer)}
    if x.min() >= window[0] and x.max() <= window[1]:
        return layer
    if isinstance(layer, Line | Band) and (x[1:] >= x[:-1]).all():
        start, stop = int(x.searchsorted(window[0])), int(x.searchsorted(window[1], "right"))
        before, after = window[:1] * (0 < start < len(x)), window[1:] * (0 < stop < len(x))
        near = slice(max(start - 1, 0), stop + 1)

        def cut(values: Floats) -> Floats:
            ends = [np.interp(edge, x[near], values[near]) for edge in (before, after)]
            return np.concatenate([ends[0], values[start:stop], ends[1]])

        return replace(layer, **{name: cut(values) for name, values in arrays.items()})  # type: ignore[arg-type]
    inside = (x >= window[0]) & (x <= window[1])
    if isinstance(layer, Line):
        return replace(layer, y=np.where(inside, layer.y, np.nan))
    return replace(layer, **{name: values[inside] for name, values in arrays.items()})  # type: ignore[arg-type]


def _heights(layers: Sequence[Layer]) -> Iterator[Floats]:
    for layer in layers:
        if isinstance(layer, Rule) and not layer.vertical:
            yield np.array([layer.at])
        if isinstance(layer, Curve):
            yield from curves(layer).values()
        if isinstance(layer, Bars):
            yield np.zeros(1) if layer.limit is None else -layer.limit


def _span(arrays: Iterable[Floats]) -> Extent:
    ends = []
    for values in arrays:
        if len(values):
            pair = [np.fmin.reduce(values), np.fmax.reduce(values)]
            ends += pair if np.isfinite(pair).all() else list(values[np.isfinite(values)])
    return (float(min(ends)), float(max(ends))) if ends else (1.0, 1.0)
