"""Cycles: the periodogram, the components, and each part of the season on its own."""

import math
from collections.abc import Callable

import numpy as np

from tsterm.analysis import modelling, season
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats, Series
from tsterm.engine.models.arima.differencing import STRONG_SEASON, is_constant
from tsterm.engine.stats.decomposition import Components
from tsterm.engine.stats.spectrum import Peak
from tsterm.views import future_steps
from tsterm.views.columns import Array, table_of
from tsterm.views.season.phases import phases
from tsterm.views.shapes import (
    Axis,
    Band,
    Chart,
    Column,
    Layer,
    Line,
    Part,
    Points,
    Rule,
    Section,
    Sentence,
    Table,
)

MOST_SUBSERIES = 12
"""A longer season has no room for a line in each of its parts, and is drawn as a profile."""
WEAK_SEASON = 0.3
PEAK_COLUMNS = tuple(map(Column, ("period", "frequency", "share", "peak")))


class _Names(dict[float, str]):
    """Holds the ticks of an axis, and also names any place between them for the cursor."""

    def __init__(self, ticks: dict[float, str], name: Callable[[float], str]) -> None:
        super().__init__(ticks)
        self._name = name

    def __contains__(self, x: object) -> bool:
        return True

    def __missing__(self, x: float) -> str:
        return self._name(x)


def periodogram(analysis: Analysis) -> Section:
    """The power at each period, both on log scales, so that long cycles have room."""
    found = season.spectrum(analysis)
    sharp = [peak for peak in found.peaks if peak.sharp]
    # The deepest troughs mean nothing, and would take half of a log scale.
    power = np.maximum(found.power, max(np.quantile(found.power, 0.1), found.power.max() * 1e-9))
    layers: list[Layer] = [Line(-np.log10(found.frequency[::-1]), power[::-1])]
    if sharp:
        x, y = np.array([(math.log10(peak.period), peak.power) for peak in sharp]).T
        layers.append(Points(x, y, "model", symbol="ring"))
    ticks = _period_ticks(len(analysis.series), season.periods(analysis))
    axis = Axis(names=_Names(ticks, lambda x: f"period {10**x:.4g}"))
    chart = Chart(tuple(layers), axis, log_y=True)
    rows = [(p.period, 1 / p.period, p.share, "sharp" if p.sharp else "broad") for p in found.peaks]
    leading = Table(PEAK_COLUMNS, rows)
    numbers = table_of(
        {"frequency": found.frequency, "period": 1 / found.frequency, "power": found.power}
    )
    return Section(
        _titled("Periodogram", analysis) + " · by period",
        (_period_sentence(analysis), chart, _peak_sentence(found.peaks)),
        numbers,
        {"period": modelling.period(analysis), "leading_periods": leading},
    )


def components(analysis: Analysis) -> Section:
    """The decomposition, of the latest values where the series is very long."""
    return _components(analysis, season.components(analysis))


def decomposition(analysis: Analysis) -> Section:
    """The whole series in its own units, unless a transform was asked for."""
    analysis = modelling.as_told(analysis)
    return _components(analysis, season.components(analysis, whole=True))


def periodogram_as_told(analysis: Analysis) -> Section:
    return periodogram(modelling.as_told(analysis))


def subseries_as_told(analysis: Analysis) -> Section:
    return subseries(modelling.as_told(analysis))


def subseries(analysis: Analysis) -> Section:
    """The season and the remainder, grouped by month, weekday or position in the season."""
    parts, series = season.components(analysis), analysis.series
    if not parts.seasons:
        remedy = "To try a period all the same, set it with m or --period."
        return Section(
            "Subseries", (Sentence("There is no season to split."), Sentence(remedy, "muted"))
        )
    chosen = modelling.period(analysis)
    period = chosen if chosen in parts.seasons else min(parts.seasons)
    values = parts.seasons[period] + parts.remainder
    phase, names = phases(series, period)
    phase = phase[-len(values) :][~np.isnan(values)]
    by_phase = values[~np.isnan(values)][np.argsort(phase, kind="stable")]
    groups = np.split(by_phase, np.bincount(phase, minlength=len(names)).cumsum()[:-1])
    means = np.array([group.mean() if len(group) else np.nan for group in groups])
    draw = _lines if len(names) <= MOST_SUBSERIES else _profile
    summary = Sentence(
        f"Highest: {names[np.nanargmax(means)]}. Lowest: {names[np.nanargmin(means)]}."
    )
    if is_constant(means, float(np.nanmax(np.abs(parts.values)))):
        summary = Sentence("No part of the season differs from another.", "muted")
    rows = [
        (name, len(g), mean) for name, g, mean in zip(names, groups, means.tolist(), strict=True)
    ]
    table = Table((Column("phase"), Column("n"), Column("mean")), rows)
    title = _titled("Subseries", analysis) + " · less trend"
    return Section(title, (draw(groups, means, names), summary), table, {"subseries": table})


def _titled(title: str, analysis: Analysis) -> str:
    return " · ".join(filter(None, (title, modelling.transform(analysis).label)))


def _period_sentence(analysis: Analysis) -> Sentence:
    series, periods = analysis.series, season.periods(analysis)
    cycle = analysis.training.cycle
    if not (periods or cycle % 1):
        return Sentence("No season.")
    origin = " found" if series.times is None and analysis.spec.model.period is None else ""
    if cycle % 1:
        return Sentence(f"Cycle{origin}: {cycle:.4g} steps.", "model")
    lengths = " and ".join(future_steps.span(series, period) for period in periods)
    plural = "s" if len(periods) > 1 else ""
    return Sentence(f"Season{plural}{origin}: {lengths}.", "model")


def _peak_sentence(peaks: tuple[Peak, ...]) -> Sentence:
    """Name the leading periods, each with its share of the variance."""
    sharp = [peak for peak in peaks if peak.sharp]
    leading = [peak for at, peak in enumerate((sharp or peaks)[:3]) if not at or peak.share >= 0.01]
    named = ", ".join(f"{p.period:,.{int(p.period < 20)}f} ({p.share:.0%})" for p in leading)
    if sharp:
        return Sentence(f"Peaks at {named}.")
    return Sentence(
        f"It has only broad peaks, at {named}." if peaks else "There are no peaks.", "muted"
    )


def _period_ticks(n: int, seasons: tuple[int, ...]) -> dict[float, str]:
    """Mark the seasons, and round periods wherever they keep their distance."""
    rounds = (digit * 10**power for digit in (1, 2, 5) for power in range(7))
    ticks: dict[float, str] = {}
    for period in (*seasons, *rounds):
        at = math.log10(period)
        if 2 <= period <= n and all(abs(at - other) > math.log10(n) / 9 for other in ticks):
            ticks[at] = f"{period:,}"
    return dict(sorted(ticks.items()))


def _components(analysis: Analysis, parts: Components) -> Section:
    series, count = analysis.series, len(parts.values)
    x, axis = np.arange(len(series) - count, len(series), dtype=float), Axis("time", series.times)
    seasonal = {f"season_{period}": values for period, values in parts.seasons.items()}
    strength = {k: parts.strength(v) for k, v in {"trend": parts.trend, **seasonal}.items()}
    level = (Line(x, parts.values, "muted"), Line(x, parts.trend, "model"))
    charts = [Chart(level, axis, f"trend · strength {strength['trend']:.2f}")]
    for period, values in parts.seasons.items():
        score = strength[f"season_{period}"]
        word = "strong" if score > STRONG_SEASON else "moderate" if score > WEAK_SEASON else "weak"
        caption = f"season {period:,} · {word}, {score:.2f}"
        charts.append(Chart((Line(x, values),), axis, caption))
    charts.append(Chart((Rule(0.0), Line(x, parts.remainder, "other")), axis, "remainder"))
    time = x.astype(int) + 1 if series.times is None else series.times[-count:]
    columns: dict[str, Array] = {
        "time": time,
        "value": parts.values,
        "trend": parts.trend,
        **seasonal,
    }
    table = table_of({**columns, "remainder": parts.remainder})
    notes = _notes(series, parts, season.periods(analysis))
    method = ("LOWESS", "STL", "MSTL")[min(len(parts.seasons), 2)]
    data = {
        "method": method,
        "periods": list(parts.seasons),
        "lambda": modelling.transform(analysis).lam,
        "strength": strength,
        "components": table,
        "notes": notes,
    }
    shown: tuple[Part, ...] = (*charts, *(Sentence(note, "muted") for note in notes))
    return Section(_titled(f"Components · {method}", analysis), shown, table, data)


def _notes(series: Series, parts: Components, periods: tuple[int, ...]) -> list[str]:
    notes = [
        f"A season of {period:,} is left out: it takes more than {2 * period:,} values."
        for period in periods
        if period not in parts.seasons
    ]
    if len(parts.values) < len(series):
        notes.append(f"These are the latest {len(parts.values):,} values; decompose does them all.")
    if np.isnan(parts.values).any():
        notes.append("The trend and seasons run through the gaps, which have no remainder.")
    return notes


def _lines(groups: list[Floats], means: Floats, names: list[str]) -> Chart:
    """Give each part of the season a short line, oldest value first, across a bar at its mean."""
    x = [np.append(np.linspace(i - 0.35, i + 0.35, len(g)), i + 0.5) for i, g in enumerate(groups)]
    y = [np.append(group, np.nan) for group in groups]
    ends = (np.arange(len(groups))[:, None] + [-0.35, 0.35, 0.5]).ravel()
    bars = Line(ends, (means[:, None] * [1, 1, np.nan]).ravel(), "model")
    layers = (Line(np.concatenate(x), np.concatenate(y)), bars)
    return Chart(layers, Axis(names=_Names(dict(enumerate(names)), lambda x: names[int(x + 0.49)])))


def _profile(groups: list[Floats], means: Floats, names: list[str]) -> Chart:
    x = np.arange(float(len(groups)))
    lower, upper = np.array([np.quantile(g if len(g) else np.nan, (0.1, 0.9)) for g in groups]).T
    ticks = {float(i): names[i] for i in sorted({len(names) * k // 6 for k in range(6)})}
    return Chart(
        (Band(x, lower, upper, "80%"), Line(x, means, "model", "mean")),
        Axis(names=_Names(ticks, lambda x: names[int(x)])),
    )
