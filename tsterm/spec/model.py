"""The choices that shape a model. They are all that a forecaster, a pin or a backtest is told."""

from dataclasses import dataclass
from typing import Literal

from tsterm.spec.duration import Duration, steps_or_duration
from tsterm.spec.forecasters import FORECASTERS
from tsterm.spec.knowledge import EVENT, HOLIDAYS, SETTING, SPAN, Event, Setting, TimeSpan
from tsterm.spec.notation import BOUNDS, FOURIER, LAMBDA, Notation, choice, number, triple, whole
from tsterm.spec.option import option

Triple = tuple[int, int, int]

_ORDERS, _DIFFERENCES = ("order", "seasonal"), ("diff", "seasonal_diff")
_WHOLE_PERIOD = steps_or_duration(1, 1_000_000, "m")


def _read_period(typed: str) -> int | float | Duration:
    if "." in typed and typed.strip()[-1].isdigit():
        steps: float = number(1, 1_000_000).read(typed)
        if steps % 1 and steps < 2:
            raise ValueError
        return steps if steps % 1 else int(steps)
    period: int | Duration = _WHOLE_PERIOD.read(typed)
    return period


_PERIOD = Notation("m", "a number of steps up to 1,000,000, or a duration such as 1w", _read_period)


@dataclass(frozen=True)
class ModelSpec:
    """None leaves a choice to the data."""

    log: bool | None = option(
        None,
        None,
        "take logs (default: of prices, and of a season that grows with the level)",
        opposite="--no-log",
        displaces=("box_cox",),
    )
    box_cox: float | Literal["auto"] | None = option(
        None, LAMBDA, "a Box-Cox transform", displaces=("log",)
    )
    order: Triple | None = option(
        None, triple("p,d,q", 100, 2, 100), "the order (default: automatic)", displaces=_DIFFERENCES
    )
    seasonal: Triple | None = option(
        None, triple("P,D,Q", 10, 2, 10), "the seasonal order", displaces=_DIFFERENCES
    )
    period: int | float | Duration | None = option(
        None,
        _PERIOD,
        "steps in a season, such as 12, 188.5 or 1w (default: from the dates)",
    )
    diff: int | None = option(
        None,
        whole(0, 2, "d"),
        "fix the differences and leave the rest automatic",
        displaces=_ORDERS,
    )
    seasonal_diff: int | None = option(
        None, whole(0, 2, "D"), "fix the seasonal differences", displaces=_ORDERS
    )
    constant: bool | None = option(
        None, None, "fit a mean, or a drift after one difference", opposite="--no-constant"
    )
    trend: bool = option(False, None, "fit a linear trend per step")
    fourier: tuple[tuple[float, int], ...] | None = option(
        None, FOURIER, "waves for long seasons, such as 365.25:3,7:2"
    )
    """Pairs of a cycle's length in steps and its number of harmonics."""
    outliers: bool | None = option(
        None,
        None,
        "allow for outliers and level shifts (default: when automatic)",
        opposite="--no-outliers",
    )
    holidays: str | None = option(
        None,
        HOLIDAYS,
        "public holidays and other calendar effects (default: found from the data, if no order is "
        "given)",
    )
    exclude: tuple[TimeSpan, ...] = option((), SPAN, "an abnormal range to leave out", repeats=True)
    events: tuple[Event, ...] = option(
        (), EVENT, "a named event, past or future, such as a sale", name="event", repeats=True
    )
    settings: tuple[Setting, ...] = option(
        (), SETTING, "a regressor's future value, to ask what if", name="set", repeats=True
    )
    log_regressors: bool | None = option(
        None,
        None,
        "take logs of positive regressors when the series is logged (default: when automatic)",
        opposite="--no-log-regressors",
    )
    forecaster: str | None = option(
        None,
        choice(*FORECASTERS),
        "the forecaster (default: the blend, or ARIMA when an order is given)",
        name="model",
    )
    bounds: tuple[float, ...] | None = option(
        None, BOUNDS, "the limits that a forecast keeps to (default: those that the data shows)"
    )
    """The lowest and highest possible value, or empty for no limits."""
    criterion: Literal["aicc", "aic", "bic"] = option(
        "aicc", choice("aicc", "aic", "bic"), "what ranks the models"
    )
    max_p: int = option(5, whole(0, 30), "the largest p in the order table and the search")
    max_q: int = option(5, whole(0, 30), "the largest q in the order table and the search")

    @property
    def automatic(self) -> bool:
        """Whether the order is left to the search."""
        return self.order is None and self.seasonal is None

    @property
    def textbook(self) -> bool:
        """Whether the order or the differencing is given, which is then done on the data as is."""
        return not (self.automatic and self.diff is None and self.seasonal_diff is None)

    @property
    def finds_holidays(self) -> bool:
        """As with outliers, a given order gets the calendar only if it is asked for."""
        return self.automatic if self.holidays is None else self.holidays != "none"

    @property
    def chosen(self) -> str:
        """The forecaster in force."""
        return self.forecaster or ("blend" if self.automatic else "arima")

    @property
    def finds_outliers(self) -> bool:
        """A given order is fitted as R would fit it, so only an automatic one looks unasked."""
        return self.automatic if self.outliers is None else self.outliers
