"""The best pure AR model: its coefficients, and the criterion that chose its order."""

import numpy as np

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.autoregression import autoregression
from tsterm.engine.correlation import Z95
from tsterm.series import Floats
from tsterm.views.fit import COLUMNS
from tsterm.views.shapes import (
    Axis,
    Chart,
    Column,
    Layer,
    Line,
    Panel,
    Points,
    Rule,
    Sentence,
    Table,
    Tone,
)

METHODS = {"yule-walker": "Yule-Walker", "mle": "maximum likelihood"}


def coefficients(analysis: Analysis) -> Panel:
    found, method = autoregression(analysis), analysis.spec.method
    estimates, reach = found.coefficients, Z95 * found.se
    numbers = np.column_stack([estimates, found.se, estimates - reach, estimates + reach])
    rows = [(f"ar{lag}", *row) for lag, row in enumerate(numbers.tolist(), 1)]
    clear = np.abs(estimates) > reach
    tones: list[Tone] = ["plain" if is_clear else "muted" for is_clear in clear]
    table = Table(COLUMNS, rows, tones)
    verdict = "AIC prefers no AR terms at all."
    if found.order:
        verdict = f"{np.count_nonzero(~clear)} of {found.order} intervals include 0."
    summary = Sentence(verdict), Sentence(f"mean {found.mean:.4g}  σ² {found.sigma2:.4g}", "muted")
    keys = [column.key for column in COLUMNS[1:]]
    data = {
        "order": found.order,
        "method": method,
        "coefficients": {row[0]: dict(zip(keys, row[1:], strict=True)) for row in rows},
        "mean": found.mean,
        "sigma2": found.sigma2,
        "n": found.n,
    }
    parts = (_intervals(estimates, reach), *summary) if found.order else summary
    return Panel(f"AR({found.order}) · {METHODS[method]}", parts, table, data)


def criterion(analysis: Analysis) -> Panel:
    found = autoregression(analysis)
    orders = np.arange(float(len(found.aic)))
    best = Points(np.array([float(found.order)]), np.ones(1), "model", f"AR({found.order})", "ring")
    # The first orders can be hundreds behind, while it is the last few units that decide.
    chart = Chart((Line(orders, found.aic + 1), best), Axis("lag"), "1 + AIC − lowest", log_y=True)
    columns = (Column("order"), Column("aic", "AIC − lowest", "criterion"))
    table = Table(columns, list(enumerate(found.aic.tolist())))
    return Panel("AIC by AR order", (chart,), table, {"orders": table})


# As in R, the `ar` command differences only when told to, and searches for no other model.
def coefficients_as_told(analysis: Analysis) -> Panel:
    """With its table, for which a printed report has room."""
    panel = coefficients(modelling.as_told(analysis))
    assert panel.table is not None
    listing = (panel.table,) if panel.table.rows else ()
    return Panel(panel.title, panel.parts + listing, panel.table, panel.data)


def criterion_as_told(analysis: Analysis) -> Panel:
    return criterion(modelling.as_told(analysis))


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
