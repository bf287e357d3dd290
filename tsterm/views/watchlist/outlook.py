"""A plan for someone who does not forecast: its chart, and what it comes to in plain words."""

import math

import numpy as np

from tsterm.analysis import totals
from tsterm.analysis.panel.plan import Plan
from tsterm.analysis.panel.review import Review
from tsterm.data.series import Series
from tsterm.views import future_steps
from tsterm.views.backtest.verdict import TONES
from tsterm.views.model.totals import span_name
from tsterm.views.shapes import Axis, Band, Chart, Layer, Line, Sentence
from tsterm.views.watchlist.batch import times_of
from tsterm.wording import figure

FEWEST_SHOWN = 36
"""Steps of history before a short horizon."""
_BASELINES = {
    "naive": "repeating the last value",
    "seasonal naive": "repeating the last season",
    "weekly naive": "repeating the last week",
    "drift": "continuing the average change",
    "mean": "taking the average so far",
}


def chart(series: Series, plan: Plan) -> Chart:
    steps, values, axis = len(plan.steps), series.values, Axis("time")
    first = len(series)
    if series.times is not None and plan.times is not None:
        # A series that stops short of its panel leaves a stretch with neither data nor forecast.
        reach = steps
        while (ahead := series.future(reach)) is not None and ahead[-1] < plan.times[-1]:
            reach *= 2
        assert ahead is not None
        first += int(np.count_nonzero(ahead < plan.times[0]))
        axis = future_steps.axis(series, first - len(series) + steps)
    joint = values[-1:] if first == len(series) else values[:0]
    x = np.arange(float(first - len(joint)), first + steps)
    paths = {key: np.append(joint, column) for key, column in plan.numbers.items()}
    layers: list[Layer] = []
    if not plan.ended:
        for low, high in reversed(list(zip(list(paths)[1::2], list(paths)[2::2], strict=True))):
            if np.isfinite(paths[low]).all():
                layers.append(Band(x, paths[low], paths[high], f"{low.removeprefix('lo')}%"))
    layers.append(Line(np.arange(float(len(values))), values, "data", "actual"))
    if np.isfinite(paths["forecast"]).all():
        layers.append(Line(x, paths["forecast"], "model", "forecast"))
    shown = max(3 * steps, FEWEST_SHOWN)
    return Chart(tuple(layers), axis, opening=(max(len(series) - shown, 0), first + steps - 1))


def headline(series: Series, plan: Plan, as_total: bool) -> str:
    """Say what is expected, how that compares, and how sure it is."""
    times = times_of(plan)
    if as_total and plan.first_year:
        steps = totals.steps_in_a_year(series, len(times))
        numbers = {key: float(values[0]) for key, values in plan.first_year.items()}
        (before,) = totals.year_ago(series, np.array([0]), np.array([steps]))
        said = f"{span_name(times, 0, steps)} comes to {amount(numbers['forecast'])}"
        said += _against(numbers["forecast"], before, "a year ago")
    else:
        numbers = {key: float(values[-1]) for key, values in plan.numbers.items()}
        said = f"{span_name(times, len(times) - 1, len(times))} is {amount(numbers['forecast'])}"
        said += _against(numbers["forecast"], float(series.values[-1]), "the last value")
    low, high = list(numbers)[1:3]
    band = f"between {amount(numbers[low])} and {amount(numbers[high])}"
    return f"The forecast for {said}. With a chance of {low[2:]}%, it will lie {band}."


def amount(value: float) -> str:
    return figure(value, 3 if abs(value) >= 100 else 4)


def _against(value: float, before: float, what: str) -> str:
    if not before > 0:
        return ""
    change = value / before - 1
    if abs(change) < 0.005:
        return f", level with {what}"
    return f", {abs(change):.0%} {'above' if change > 0 else 'below'} {what} ({amount(before)})"


def verdict(series: Series, review: Review) -> Sentence:
    """Say whether the forecast is worth anything, with no word of statistics."""
    if math.isnan(review.error):
        return Sentence("There is too little history to test this forecast against.", "muted")
    trial = f"Tried on the past, up to {future_steps.span(series, review.tried_steps)} ahead"
    said = [f"{trial}, this way of forecasting missed by {review.error:.1%} on average."]
    simple = _BASELINES.get(review.baseline or "", review.baseline)
    said.append(
        {
            "better": f"That is clearly better than {simple}, the best simple rule.",
            "same": f"That is no clear gain over {simple}, so treat it as a rough guide.",
            "worse": f"That is worse than simply {simple}, so do not rely on it.",
            "unknown": "There were too few trials to say whether that beats a simple rule.",
        }[review.verdict]
    )
    if not math.isnan(review.held):
        said.append(f"Its 95% band held {review.held:.0%} of what then happened.")
    if review.has_doubts:
        said.append("It has lately missed by more than its bands allow, so use it with care.")
        return Sentence(" ".join(said), "bad" if review.verdict == "worse" else "warn")
    return Sentence(" ".join(said), TONES[review.verdict])
