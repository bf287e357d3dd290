"""The sign of a price forecast, taken as a signal to trade on."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from tsterm.analysis import risk
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.strategy import Trading, trading
from tsterm.engine.risk.strategy import MOST_LEVERAGE, Account, Strategy
from tsterm.errors import ModelError
from tsterm.views import future_steps
from tsterm.views.columns import table_of
from tsterm.views.risk.volatility import steps_a_year
from tsterm.views.shapes import Axis, Chart, Column, Line, Rule, Section, Sentence, Table
from tsterm.wording import counted

TITLE = "Long/short signal"
COLUMNS = (
    Column("strategy", ""),
    Column("return", style="percent"),
    Column("sharpe", "Sharpe", "criterion"),
    Column("drawdown", style="percent"),
    Column("turnover", style="criterion", optional=True),
)


def signal(analysis: Analysis) -> Section:
    series, spec = analysis.series, analysis.spec.backtest
    if not risk.is_asset(analysis):
        return Section(TITLE, (), data={"signal": None})
    try:
        found = trading(analysis)
    except ModelError as refusal:
        return Section(TITLE, (Sentence(str(refusal), "muted"),), data={"signal": None})
    result, moments, per_year = found.strategy, found.moments, steps_a_year(series)
    ours, holding = _figures(result.signal, per_year), _figures(result.holding, per_year)
    x = moments.astype(float)
    layers = (
        Rule(1.0),
        Line(x, result.holding.equity, "data", "hold"),
        Line(x, result.signal.equity, "model", "signal"),
    )
    times = moments + 1 if series.times is None else series.times[moments]
    table = table_of(
        {
            "time": times,
            "price": series.values[moments],
            "long_short": result.signal.equity,
            "buy_and_hold": result.holding.equity,
            "position": np.append(result.signal.positions, np.nan),
        }
    )
    lower, upper = result.hit_range() if result.calls else (None, None)
    data = {
        "calls": result.calls,
        "hit_rate": result.hits / result.calls if result.calls else None,
        "lower": lower,
        "upper": upper,
        "trades": result.signal.trades,
        "cost": spec.cost,
        "return": ours["return"],
        "buy_and_hold": holding["return"],
        **ours,
        "holding": holding,
        "start": table.rows[0][0],
        "end": table.rows[-1][0],
        "models": dict(Counter(found.labels)),
    }
    rows = [("signal", *ours.values()), ("hold", *holding.values())]
    parts = (
        Table(COLUMNS, rows, ("model", "data")),
        Chart(layers, Axis("time", series.times), "equity"),
        _hit_rate(result),
    )
    notes = list(_notes(analysis, found, per_year))
    title = f"{TITLE} · {spec.cost:g} bp a trade"
    return Section(title, parts, table, {"signal": data, "notes": notes})


def _figures(account: Account, per_year: float) -> dict[str, float | None]:
    """The Sharpe ratio and the turnover are for a year, or for a step if there are no dates."""
    per_year = per_year or 1.0
    return {
        "return": account.gain,
        "sharpe": account.sharpe(per_year),
        "drawdown": account.drawdown,
        "turnover": account.traded / len(account.positions) * per_year,
    }


def _hit_rate(result: Strategy) -> Sentence:
    if not result.calls:
        return Sentence("The forecast is the last price, so it takes no side.", "muted")
    lower, upper = result.hit_range()
    rate, rises = result.hits / result.calls, result.rises / result.calls
    text = (
        f"The sign was right on {rate:.0%} of {counted(result.calls, 'move')} "
        f"(95% range {lower:.0%} to {upper:.0%}); the price rose on {rises:.0%}."
    )
    return Sentence(text, "good" if lower > max(rises, 0.5) else "plain")


def _notes(analysis: Analysis, found: Trading, per_year: float) -> Iterator[str]:
    series, models = analysis.series, Counter(found.labels)
    usual, times = models.most_common(1)[0]
    model = usual
    if len(models) > 1:
        model = f"{len(models)} orders in turn ({usual} in {times} of {len(found.labels)} windows)"
    every = future_steps.span(
        series, min(found.schedule.refit_every, found.schedule.reselect_every)
    )
    yield (
        f"The signal trades from {series.label(int(found.moments[0]))} on {model}, "
        f"estimated anew every {every.removeprefix('1 ')} from earlier values alone."
    )
    if analysis.spec.backtest.sizing == "volatility":
        yield (
            "Each position aims at the volatility from before the first trade, "
            f"and is at most {MOST_LEVERAGE:g} times the equity."
        )
    if found.delayed:
        yield (
            f"The signal uses {' and '.join(found.delayed)} from the step before, "
            "since the next value is not known when the trade is made."
        )
    if not per_year:
        yield "With no dates, the Sharpe ratio and the turnover are for one step, not a year."
