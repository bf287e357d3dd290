"""The rules of the advice, in order. Each asks for strong evidence, so false alarms are rare."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from tsterm.analysis import modelling
from tsterm.analysis.advice import on_forecast, on_order, on_spread
from tsterm.analysis.advice.piece import Advice
from tsterm.analysis.analysis import Analysis
from tsterm.errors import DataError, ModelError

RULES: tuple[tuple[Callable[[Analysis], Advice | None], ...], ...] = (
    (on_spread.gross_outlier,),
    (on_forecast.negative_forecast, on_spread.prices_without_logs, on_spread.growing_swings),
    (
        on_order.wandering_level,
        on_order.needless_difference,
        on_order.better_cell,
        on_order.season_left,
        on_order.correlation_left,
    ),
    (on_spread.clustered_volatility,),
    (on_forecast.negative_band,),
    (on_forecast.flat_forecast,),
)
"""In order of rank. Within a row, the first rule that speaks explains what the others would see."""


def ranked(analysis: Analysis) -> Iterator[Advice]:
    """Yield the advice, the most useful first. A rule that cannot be judged is passed over."""
    # How the tests are shown must not change the advice.
    analysis = analysis.varied(plain_limits=False, test_lags=None, adf_lags=None, adf_trend=False)
    modelling.arima(analysis)
    for rules in RULES:
        for rule in rules:
            with suppress(DataError, ModelError):
                if piece := rule(analysis):
                    yield piece
                    break
