"""How often the forecast's bands held in the backtest."""

from itertools import cycle

import numpy as np

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import NEAR, Backtest, backtest, pinned
from tsterm.analysis.cross_validation import VERDICT_LEVEL
from tsterm.data.series import Floats
from tsterm.engine.evaluation.accuracy import average, held, overall_and_by_step
from tsterm.engine.evaluation.cross_validation import RollingForecasts
from tsterm.views.backtest import by_step
from tsterm.views.backtest.notes import name_of
from tsterm.views.shapes import (
    Axis,
    Chart,
    Column,
    Layer,
    Line,
    Part,
    Rule,
    Section,
    Sentence,
    Table,
    Tone,
    Value,
)
from tsterm.wording import counted

BAND_TONES: tuple[Tone, ...] = ("model", "other", "third")


def bands(analysis: Analysis) -> Section:
    result = backtest(analysis)
    rolling = result.rolling
    kinds = [("model", "this model", rolling.bands), ("garch", "with GARCH", rolling.garch_bands)]
    kinds += [
        (pin.key, name_of(pin), pin.rolling.bands) for pin in pinned(analysis)[0] if pin.rolling
    ]
    rows: list[tuple[Value, ...]] = []
    shown: list[tuple[Value, ...]] = []
    tones: list[Tone] = []
    for key, name, limits in kinds:
        for level, band in limits.items():
            shares = _shares(held(result.actual, *band), rolling)
            rows.append((key, level, *shares.values()))
            shown.append((name, f"{level:g}%", *shares.values()))
            tones.append("warn" if shares["held"] < level / 100 - NEAR else "plain")
    labels = {"first": "step 1", "last": f"step {result.origins.horizon}"}
    columns = (
        Column("bands", ""),
        Column("level", "band"),
        *(Column(key, labels.get(key), "percent", optional=key != "held") for key in shares),
    )
    table, notes = Table(columns, rows), _garch_notes(result)
    said = [Sentence(note, "warn") for note in notes]
    data = {"coverage": table, "notes": notes}
    parts: tuple[Part, ...] = (Table(columns, shown, tones), *said, _chart(analysis, result))
    return Section("How often the bands held", parts, table, data)


def _chart(analysis: Analysis, result: Backtest) -> Chart:
    """Draw the percentage held at each step ahead or, with only one step, up to each origin."""
    at, layers = result.origins, list[Layer]()
    drawn = result.rolling.garch_bands or result.rolling.bands
    for (level, band), tone in zip(reversed(drawn.items()), cycle(BAND_TONES)):
        inside = held(result.actual, *band)
        if at.horizon > 1:
            x, share = map(
                by_step.pooled, (np.arange(1.0, at.horizon + 1), average(inside, axis=0))
            )
        else:
            seen = np.cumsum(~np.isnan(inside))
            x, share = at.stops.astype(float), np.nancumsum(inside) / np.where(seen, seen, np.nan)
        layers += [Rule(level), Line(x, 100 * share, tone, f"{level:g}%")]
    if at.horizon > 1:
        return Chart(
            tuple(layers),
            Axis("lag"),
            f"% held, {by_step.pooling(at.horizon) or 'by step'}",
            ceiling=100,
        )
    return Chart(tuple(layers), Axis("time", analysis.series.times), "% held so far", ceiling=100)


def _shares(inside: Floats, rolling: RollingForecasts) -> dict[str, float]:
    overall, *steps = overall_and_by_step(inside).tolist()
    shares = {"held": overall}
    if rolling.garch_bands:
        # Calm and wild are told apart by what was known at the origin, never by the outcome.
        widths = [
            np.ptp(b[VERDICT_LEVEL][:, :, 0], axis=0) for b in (rolling.garch_bands, rolling.bands)
        ]
        shares["calm"] = float(average(inside[widths[0] <= widths[1]]))
        shares["wild"] = float(average(inside[widths[0] > widths[1]]))
    if len(steps) > 1:
        shares |= {"first": steps[0], "last": steps[-1]}
    return shares


def _garch_notes(result: Backtest) -> list[str]:
    if not (failures := result.rolling.garch_failures):
        return []
    cause = failures[max(failures)].cause
    return [f"There are no GARCH bands at {counted(len(failures), 'origin')}. {cause}"]
