"""The best pure AR model: its coefficients, and the criterion that chose its order."""

import numpy as np

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.autoregression import adopt_ar, autoregression
from tsterm.data.series import Floats
from tsterm.engine.stats.correlation import Z95
from tsterm.views.actions import Action, Actions
from tsterm.views.model.estimates import by_name, estimates_table, variance_in_words
from tsterm.views.shapes import (
    Axis,
    Chart,
    Column,
    Layer,
    Line,
    Points,
    Rule,
    Section,
    Sentence,
    Table,
)

METHODS = {"yule-walker": "Yule-Walker", "mle": "maximum likelihood"}


def coefficients(analysis: Analysis) -> Section:
    found, method = autoregression(analysis), analysis.spec.identify.method
    estimates, reach = found.coefficients, Z95 * found.se
    names = (f"ar{lag}" for lag in range(1, found.order + 1))
    table = estimates_table(zip(names, estimates.tolist(), found.se.tolist(), strict=True))
    verdict = "AIC prefers no AR terms at all."
    if found.order:
        unclear = np.count_nonzero(np.abs(estimates) <= reach)
        verdict = f"The interval includes 0 for {unclear} of the {found.order} lags."
        verdict = verdict if unclear else "No interval includes 0."
    summary = (
        Sentence(verdict),
        Sentence(f"mean {found.mean:.4g}  {variance_in_words(found.sigma)}", "muted"),
    )
    data = {
        "order": found.order,
        "method": method,
        "coefficients": by_name(table),
        "mean": found.mean,
        "sigma2": found.sigma2,
        "n": found.n,
    }
    parts = (_intervals(estimates, reach), *summary) if found.order else summary
    return Section(
        f"AR({found.order}) · {METHODS[method]}", parts, table, data, _adoption(analysis)
    )


def criterion(analysis: Analysis) -> Section:
    found = autoregression(analysis)
    orders = np.arange(float(len(found.aic)))
    best = Points(np.array([float(found.order)]), np.ones(1), "model", f"AR({found.order})", "ring")
    # The first orders can be hundreds behind, while it is the last few units that decide.
    chart = Chart((Line(orders, found.aic + 1), best), Axis("lag"), "1 + AIC − lowest", log_y=True)
    columns = (Column("order"), Column("aic", "AIC − lowest", "criterion"))
    table = Table(columns, list(enumerate(found.aic.tolist())))
    return Section("AIC by AR order", (chart,), table, {"orders": table}, _adoption(analysis))


# As in R, the `ar` command differences only when told to, and searches for no other model.
def coefficients_as_told(analysis: Analysis) -> Section:
    """With its table, for which a printed report has room."""
    section = coefficients(modelling.as_told(analysis))
    assert section.table is not None
    listing = (section.table,) if section.table.rows else ()
    return Section(section.title, section.parts + listing, section.table, section.data)


def criterion_as_told(analysis: Analysis) -> Section:
    return criterion(modelling.as_told(analysis))


def _adoption(analysis: Analysis) -> Actions:
    return (Action(f"adopt AR({autoregression(analysis).order})", adopt_ar(analysis)),)


def _intervals(estimates: Floats, reach: Floats) -> Chart:
    lags, clear = np.arange(1.0, len(estimates) + 1), np.abs(estimates) > reach
    ends = estimates[:, None] + reach[:, None] * [-1, 1, np.nan]
    # The gaps at either end keep the first and last lag off the frame.
    x = np.concatenate([[0.0], np.repeat(lags, 3), [len(lags) + 1]])
    layers: list[Layer] = [
        Rule(0.0),
        Line(x, np.pad(ends.ravel(), 1, constant_values=np.nan), "muted"),
    ]
    if clear.any():
        layers.append(Points(lags[clear], estimates[clear], "model", "clear of 0", "cross"))
    if not clear.all():
        layers.append(Points(lags[~clear], estimates[~clear], "data", "includes 0"))
    return Chart(tuple(layers), Axis("lag"))
