"""The sign of a price forecast, taken as a signal to trade on."""

from tsterm.analysis import backtest
from tsterm.analysis.analysis import Analysis
from tsterm.engine.risk.strategy import Trading
from tsterm.errors import ModelError
from tsterm.views.shapes import Axis, Chart, Column, Line, Rule, Section, Sentence, Table
from tsterm.wording import counted

TITLE = "Long/short signal"


def signal(analysis: Analysis) -> Section:
    series, cost = analysis.series, analysis.spec.backtest.cost
    if not series.is_price:
        return Section(TITLE, (), data={"signal": None})
    try:
        moments, result = backtest.signal(analysis)
    except ModelError as refusal:
        return Section(TITLE, (Sentence(str(refusal), "muted"),), data={"signal": None})
    x = moments.astype(float)
    gain, holding = float(result.equity[-1] - 1), float(result.holding[-1] - 1)
    layers = (
        Rule(1.0),
        Line(x, result.holding, "data", f"hold {holding:+.1%}"),
        Line(x, result.equity, "model", f"signal {gain:+.1%}"),
    )
    lower, upper = result.hit_range() if result.calls else (None, None)
    data = {
        "calls": result.calls,
        "hit_rate": result.hits / result.calls if result.calls else None,
        "lower": lower,
        "upper": upper,
        "trades": result.trades,
        "cost": cost,
        "return": gain,
        "buy_and_hold": holding,
    }
    times = moments + 1 if series.times is None else series.times[moments]
    cells = (times, series.values[moments], result.equity, result.holding)
    columns = tuple(map(Column, ("time", "price", "long_short", "buy_and_hold")))
    table = Table(columns, list(zip(*(column.tolist() for column in cells), strict=True)))
    title = f"{TITLE} · {cost:g} bp a trade"
    chart = Chart(layers, Axis("time", series.times))
    return Section(title, (_hit_rate(result), chart), table, {"signal": data})


def _hit_rate(result: Trading) -> Sentence:
    if not result.calls:
        return Sentence("The forecast is the last price, so it takes no side.", "muted")
    lower, upper = result.hit_range()
    rate, rises = result.hits / result.calls, result.rises / result.calls
    text = (
        f"The sign was right on {rate:.0%} of {counted(result.calls, 'move')} "
        f"(95% range {lower:.0%} to {upper:.0%}); always long, {rises:.0%}. "
        f"{counted(result.trades, 'trade')}."
    )
    return Sentence(text, "good" if lower > max(rises, 0.5) else "plain")
