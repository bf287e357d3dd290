"""What the backtest holds against the forecast. Residuals can pass every test while it does."""

from tsterm.analysis.advice.piece import Advice
from tsterm.analysis.advice.remedies import Remedy
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import backtest
from tsterm.errors import TstermError
from tsterm.spec import edits

USE_THE_BLEND = Remedy("use the blend", ("blend",), "b", "--model blend", edits.toggle_blend)


def track_record(analysis: Analysis) -> list[Advice]:
    try:
        result = backtest(analysis)
    except TstermError:
        return []
    remedy = None if analysis.spec.model.chosen == "blend" else USE_THE_BLEND
    pieces = []
    if result.latest_miss:
        since = analysis.series.label(int(result.origins.stops[result.latest][0]))
        finding = f"Forecasts made since {since} have missed badly, so this one may too"
        pieces.append(Advice("latest misses", finding, remedy=remedy))
    if result.bands_fail:
        finding = f"The 95% band held only {result.coverage:.0%} of past outcomes"
        pieces.append(Advice("bands fail", finding, remedy=remedy))
    if result.verdict == "worse":
        finding = f"A simple baseline, {result.best.name}, has been more accurate than this model"
        pieces.append(Advice("worse", finding, remedy=remedy))
    return pieces
