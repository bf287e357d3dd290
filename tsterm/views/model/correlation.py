"""The correlograms of the series as modelled, and what they suggest."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from tsterm.analysis import diagnosis, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.stats.correlation import Z95, Correlogram, theoretical
from tsterm.errors import ModelError
from tsterm.spec.edits import with_orders
from tsterm.views.actions import Action
from tsterm.views.shapes import Axis, Bars, Chart, Column, Layer, Points, Section, Sentence, Table

Kind = Literal["acf", "pacf"]
FIRST_LAGS = 36
WIDENED = "The limits are widened for volatility clustering; --plain-limits draws ±{:.3f}."


def acf(analysis: Analysis) -> Iterator[Section]:
    return _drafts(analysis, "acf")


def pacf(analysis: Analysis) -> Iterator[Section]:
    return _drafts(analysis, "pacf")


def reading(analysis: Analysis) -> Section:
    found = diagnosis.reading(analysis)
    order = found.order
    parts = (Sentence(f"The bars suggest {order}.", "model"), *map(Sentence, found.sentences))
    suggested = {"order": list(order[:3]), "seasonal_order": list(order[3:6])}
    adopt = Action("adopt", lambda spec, shown: with_orders(spec, shown, order[:3], order[3:6]))
    data = {"reading": found.sentences, "suggested": suggested}
    return Section("Reading", parts, data=data, actions=(adopt,))


# As in R, the `acf` command differences only when told to, and searches for no model.
def acf_as_told(analysis: Analysis) -> Iterator[Section]:
    return acf(modelling.as_told(analysis))


def pacf_as_told(analysis: Analysis) -> Iterator[Section]:
    """A printout has no cursor, so the numbers of both follow the second chart."""
    for draft in pacf(modelling.as_told(analysis)):
        yield replace(draft, parts=(*draft.parts, draft.table) if draft.table else draft.parts)


def reading_as_told(analysis: Analysis) -> Section:
    return reading(modelling.as_told(analysis))


def limits_drawn(sample: Correlogram) -> str:
    """Name the limits, for a title. A narrow pane keeps only its first part."""
    return "robust · limits widened for volatility" if sample.clustered else "±1.96/√n"


def bar_chart(
    analysis: Analysis, sample: Correlogram, kind: Kind = "acf", model: Floats | None = None
) -> Chart:
    """Return the sample's bars within their limits, under the model's own values if given."""
    shown = slice(0 if analysis.spec.display.lag_zero else 1, None)
    lags = np.arange(sample.lags + 1.0)[shown]
    # Lag 0 is always 1 and has no limit of its own.
    limit = np.concatenate([sample.limit[1:2], sample.limit[1:]])[shown]
    layers: tuple[Layer, ...] = (Bars(lags, getattr(sample, kind)[shown], limit),)
    # A row of dots along zero would hide the small bars and say nothing.
    least = np.maximum(limit / 5, np.nanmax(np.abs(getattr(sample, kind)[1:]), initial=0) / 20)
    if model is not None and (seen := np.abs(model[shown]) > least).any():
        layers += (Points(lags[seen], model[shown][seen], "model", "model"),)
    axis = Axis("lag", period=modelling.period(analysis))
    # Fourier terms have taken the long season out, and its hundreds of lags would hide the first.
    crowded = analysis.spec.identify.lags is None and sample.lags > 2 * FIRST_LAGS
    if crowded and modelling.prepared_data(analysis).regression.fourier:
        return Chart(layers, replace(axis, period=1), opening=(lags[0] - 0.5, FIRST_LAGS + 0.5))
    return Chart(layers, axis)


def _drafts(analysis: Analysis, kind: Kind) -> Iterator[Section]:
    """Yield the sample's bars, which need no fit, and then the same under the model's."""
    spec, sample = analysis.spec, diagnosis.correlogram(analysis, diagnosis.varying(analysis))
    yield _section(analysis, sample, kind, {})
    if not (
        spec.model.automatic
        or any(p or q for p, _, q in filter(None, (spec.model.order, spec.model.seasonal)))
    ):
        return
    try:
        fit = modelling.arima(analysis).fit
    except ModelError:
        # The bars still hold, and the panes that need the model say what is wrong with it.
        return
    if fit.order.n_arma:
        own_acf, own_pacf = analysis.step(theoretical, fit.order, fit.arma, sample.lags)
        yield _section(analysis, sample, kind, {"model_acf": own_acf, "model_pacf": own_pacf})


def _section(
    analysis: Analysis, sample: Correlogram, kind: Kind, model: dict[str, Floats]
) -> Section:
    columns = {"acf": sample.acf, "pacf": sample.pacf, "limit": sample.limit, **model}
    rows = zip(range(1, sample.lags + 1), *(x[1:].tolist() for x in columns.values()), strict=True)
    headings = (Column(key, key.replace("_", " "), optional=key in model) for key in columns)
    table = Table((Column("lag"), *headings), list(rows))
    chart = bar_chart(analysis, sample, kind, model.get(f"model_{kind}"))
    data = {
        "n": sample.n,
        "lags": table,
        "limits": "robust" if sample.clustered else "plain",
        "notes": _notes(analysis, sample),
    }
    return Section(
        f"{kind.upper()} · {limits_drawn(sample)}", (chart,), table, data if kind == "acf" else {}
    )


def _notes(analysis: Analysis, sample: Correlogram) -> list[str]:
    prepared = modelling.prepared_data(analysis)
    notes = [WIDENED.format(Z95 / sample.n**0.5)] if sample.clustered else []
    if sample.n < len(prepared.target) - prepared.order.lost:
        notes.append("Each lag uses the pairs of values that are present; no gap is filled.")
    if np.isnan(sample.pacf[-1]):
        notes.append(f"The PACF is undefined from lag {np.isnan(sample.pacf).argmax()} on.")
    if (diagnosis.chosen_lags(analysis) or 0) > sample.lags:
        notes.append(f"The series is too short for more than {sample.lags} lags.")
    return notes
