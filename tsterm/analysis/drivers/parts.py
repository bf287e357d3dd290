"""The forecast as a sum: a level, a season, the calendar, and each regressor and event."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tsterm.analysis import forecasting, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.drivers import in_force
from tsterm.data.series import Floats
from tsterm.engine.models.terms.effects import Effects
from tsterm.engine.models.terms.piece import Piece


@dataclass(frozen=True, eq=False)
class Parts:
    """`level`, `season` and the `causes` add up to `forecast` at each step."""

    forecast: Floats
    level: Floats
    season: Floats
    causes: dict[str, Floats]
    """By the name of the regressor or the event, or `calendar`."""


def parts(analysis: Analysis) -> Parts:
    point = forecasting.forecast(analysis).point
    return analysis.step(_parts, in_force.effects(analysis), point, modelling.period(analysis))


def _parts(effects: Effects, forecast: Floats, period: int) -> Parts:
    """Start from an ordinary step, and add one cause after another."""
    known, steps = effects.known, len(forecast)
    ahead, pieces = slice(len(known.series), None), effects.pieces(steps)
    total = effects.total(steps, pieces).part(ahead)
    ordinary = total.removed(forecast)
    if total.closed.any():
        ordinary = np.where(total.closed, effects.ordinary_through(steps)[ahead], ordinary)

    by_cause: dict[str, list[Piece]] = {}
    for piece in sorted(pieces, key=lambda piece: not piece.relative):
        is_column = piece.kind in ("event", "regressor")
        cause = known.series.regressor(piece.name(0)).column if is_column else "calendar"
        by_cause.setdefault(cause, []).append(piece)
    causes, reached, taken = {}, ordinary, list[Piece]()
    by_flag = known.closed(steps)[0][ahead]
    for cause, own in by_cause.items():
        taken += own
        moved = effects.total(steps, taken).part(ahead).added(ordinary)
        moved = np.where(by_flag, ordinary, moved)
        causes[cause], reached = moved - reached, moved
    if known.closing:
        causes["closed"] = np.where(by_flag, -ordinary, 0.0)
    level = _level(effects.adjusted.values, ordinary, effects.week if period > 1 else 1)
    return Parts(forecast, level, ordinary - level, causes)


def _level(past: Floats, ahead: Floats, period: int) -> Floats:
    """Return a centred mean over one season, with the last season carried on beyond the end."""
    if period == 1 or len(past) < period:
        return ahead
    whole = pd.Series(np.append(past[-2 * period :], ahead)).interpolate(limit_direction="both")
    values = whole.to_numpy(np.float64)
    growth = np.mean(values[period:][-period:] - values[:-period][-period:])
    means = (
        pd.Series(np.append(values, values[-period:] + growth)).rolling(period, center=True).mean()
    )
    if period % 2 == 0:
        means = (means + means.shift(-1)) / 2
    return means.to_numpy(np.float64)[-period - len(ahead) : -period]
