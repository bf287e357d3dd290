"""What the keys do: pure edits of a Spec. A refused edit raises, and so changes nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tsterm.errors import UsageError
from tsterm.spec.model import Triple
from tsterm.spec.spec import OPTIONS, Spec

MOST_DIFFERENCES = 2
PATHS = 12


@dataclass(frozen=True)
class Shown:
    """What the screen shows for the choices that a Spec leaves open. A key edits what is seen."""

    settled: Spec
    """The Spec with its automatic order and terms written out, as far as they are known."""
    period: int = 1
    horizon: int = 10
    lags: int = 20
    transformed: bool = False
    seasonal_keys: bool = False
    """Whether the order keys point at the seasonal part."""

    @property
    def orders(self) -> tuple[Triple, Triple]:
        return self.settled.model.order or (0, 0, 0), self.settled.model.seasonal or (0, 0, 0)


Edit = Callable[[Spec, Shown], Spec]


def with_orders(spec: Spec, shown: Shown, order: Triple, seasonal: Triple) -> Spec:
    """Fix both orders, keeping the terms that an automatic choice had brought in."""
    if any(seasonal):
        need_season(shown)
    if max(order[1], seasonal[1]) > MOST_DIFFERENCES:
        raise UsageError(f"{MOST_DIFFERENCES} differences are as many as any real series needs.")
    if spec.model.automatic:
        chosen = shown.settled
        spec = spec.varied(
            log=_shown_log(spec, shown),
            constant=chosen.model.constant,
            fourier=chosen.model.fourier or None,
            outliers=chosen.model.outliers or spec.model.outliers,
            holidays=chosen.model.holidays,
            log_regressors=chosen.model.log_regressors,
        )
    was, was_seasonal = shown.orders
    # Differencing turns a mean into a drift, and a drift into nothing: each starts at its default.
    same_constant = order[1] + seasonal[1] == was[1] + was_seasonal[1]
    return spec.varied(
        order=_allowed("order", order),
        seasonal=_allowed("seasonal", seasonal) if any(seasonal) else None,
        diff=None,
        seasonal_diff=None,
        constant=spec.model.constant if same_constant else None,
    )


def _shown_log(spec: Spec, shown: Shown) -> bool | None:
    """Return what `log` must say for a given order to keep logs that were taken automatically."""
    is_open = spec.model.log is None and spec.model.box_cox is None
    return True if is_open and shown.transformed else spec.model.log


def _allowed(option: str, value: Any) -> Any:
    """Hold a key to the limits of its flag, so that the command line can reopen any Spec."""
    return OPTIONS[option].parse(value)


def need_season(shown: Shown) -> None:
    if shown.period < 2:
        raise UsageError("This series has no season.", "Set a period first.")


def step_order(letter: str, by: int) -> Edit:
    """Raise or lower p, d or q, in the part that the keys point at."""

    def edit(spec: Spec, shown: Shown) -> Spec:
        part, place = int(shown.seasonal_keys), "pdq".index(letter)
        value = shown.orders[part][place] + by
        if value < 0:
            raise UsageError(f"{'Seasonal ' + letter.upper() if part else letter} is already 0.")
        return _with_term(spec, shown, part, place, value)

    return edit


def toggle_difference(seasonal: bool) -> Edit:
    def edit(spec: Spec, shown: Shown) -> Spec:
        return _with_term(spec, shown, int(seasonal), 1, int(not shown.orders[seasonal][1]))

    return edit


def adopt(p: int, q: int) -> Edit:
    """Take a cell of the order table, keeping the differencing and the seasonal part."""

    def edit(spec: Spec, shown: Shown) -> Spec:
        order, seasonal = shown.orders
        return with_orders(spec, shown, (p, order[1], q), seasonal)

    return edit


def _with_term(spec: Spec, shown: Shown, part: int, place: int, value: int) -> Spec:
    terms = [list(triple) for triple in shown.orders]
    terms[part][place] = value
    (p, d, q), (big_p, big_d, big_q) = terms
    return with_orders(spec, shown, (p, d, q), (big_p, big_d, big_q))


def choose_automatically(spec: Spec, shown: Shown) -> Spec:
    """Leave the order and its terms to the search. Outliers that were turned off stay off."""
    return spec.varied(
        order=None,
        seasonal=None,
        diff=None,
        seasonal_diff=None,
        constant=None,
        fourier=None,
        outliers=False if spec.model.outliers is False else None,
        holidays=None if spec.model.holidays == "auto" else spec.model.holidays,
        log_regressors=False if spec.model.log_regressors is False else None,
    )


def toggle_log(spec: Spec, shown: Shown) -> Spec:
    return spec.varied(log=not shown.transformed, box_cox=None)


def toggle_constant(spec: Spec, shown: Shown) -> Spec:
    """Switch the mean (no differencing) or the drift (one difference)."""
    order, seasonal = shown.orders
    differences = order[1] + seasonal[1]
    if differences > 1:
        raise UsageError(
            f"After {differences} differences there is no mean or drift to fit.",
            "Lower d or D first.",
        )
    spec = with_orders(spec, shown, order, seasonal)
    is_on = differences == 0 if spec.model.constant is None else spec.model.constant
    return spec.varied(constant=not is_on)


def toggle_blend(spec: Spec, shown: Shown) -> Spec:
    """Switch between the blend and ARIMA alone, naming neither where it is the default."""
    wanted = "arima" if spec.model.chosen == "blend" else "blend"
    unnamed = spec.varied(model=None)
    return unnamed if unnamed.model.chosen == wanted else spec.varied(model=wanted)


def toggle_outliers(spec: Spec, shown: Shown) -> Spec:
    return spec.varied(outliers=not spec.model.finds_outliers)


def step_horizon(by: int) -> Edit:
    """Move by a season, or without one by five steps; by single steps below that."""

    def edit(spec: Spec, shown: Shown) -> Spec:
        stride = shown.period if shown.period > 1 else 5
        if shown.horizon + min(by, 0) < stride:
            stride = 1
        if shown.horizon + by * stride < 1:
            raise UsageError("The horizon is already one step.")
        return spec.varied(horizon=_allowed("horizon", shown.horizon + by * stride))

    return edit


def step_lags(by: int) -> Edit:
    def edit(spec: Spec, shown: Shown) -> Spec:
        stride = shown.period if shown.period > 1 else 5
        if shown.lags + by * stride < 1:
            raise UsageError("The correlograms cannot show fewer lags.")
        return spec.varied(lags=_allowed("lags", shown.lags + by * stride))

    return edit


def cycle(name: str, *values: Any) -> Edit:
    """Step an option through `values` and round again; from any other value, to the first."""

    def edit(spec: Spec, shown: Shown) -> Spec:
        now = OPTIONS[name].of(spec)
        following = values[(values.index(now) + 1) % len(values)] if now in values else values[0]
        return spec.varied(**{name: following})

    return edit


def toggle(name: str) -> Edit:
    return cycle(name, False, True)


def assign(**changes: Any) -> Edit:
    return lambda spec, shown: spec.varied(**changes)


def typed(spec: Spec, shown: Shown, changed: Spec) -> Spec:
    """Return `changed`, which has one option typed in, with whatever must follow from that."""
    before, after = spec.data, changed.data
    if (before.resample, before.interval) != (after.resample, after.interval):
        # Orders, seasons and horizons are counted in steps, and the step is now another.
        return choose_automatically(changed.varied(period=None, horizon=None, lags=None), shown)
    if spec.model.automatic and changed.model.seasonal and not changed.model.order:
        return with_orders(spec, shown, shown.orders[0], changed.model.seasonal)
    if spec.model.automatic and not changed.model.automatic:
        return changed.varied(log=_shown_log(spec, shown))
    return changed


def whole_range(spec: Spec, shown: Shown) -> Spec:
    return spec.varied(start=None, end=None)
