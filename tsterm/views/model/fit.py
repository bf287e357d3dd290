"""The coefficients and the fitted equation."""

from dataclasses import replace

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.engine.models.arima.criteria import LABELS
from tsterm.engine.models.arima.model import FittedArima
from tsterm.engine.models.arima.polynomials import factors
from tsterm.views.drivers.words import arima_notes
from tsterm.views.model.estimates import by_name, estimates_table, variance_in_words
from tsterm.views.model.outliers import outlier_notes
from tsterm.views.shapes import Section, Sentence, Table

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def coefficients(analysis: Analysis) -> Section:
    model = modelling.arima(analysis)
    fit, table, labels = model.fit, _estimates(model), _labels(model, analysis.series)
    shown = replace(table, rows=[(labels.get(str(name), name), *row) for name, *row in table.rows])
    scores = "  ".join(f"{label} {fit.score(kind):.1f}" for kind, label in LABELS.items())
    parts = (
        shown if fit.names else Sentence("There is nothing to estimate but the variance.", "muted"),
        Sentence(equation(model), "model"),
        *([Sentence(fit.inadmissibility, "warn")] if fit.inadmissibility else []),
        Sentence(f"{variance_in_words(fit.sigma)}  log likelihood {fit.loglik:.2f}", "muted"),
        Sentence(scores.replace("inf", "undefined"), "muted"),
    )
    data = {**model_data(model), "notes": model_notes(analysis)}
    return Section(f"Coefficients · {model.label}", parts, table, data)


def model_data(model: FittedArima) -> dict[str, object]:
    """Return the model as it stands in JSON."""
    fit = model.fit
    return {
        "order": list(fit.order[:3]),
        "seasonal_order": list(fit.order[3:6]),
        "period": fit.order.period,
        "lambda": model.transform.lam,
        "coefficients": by_name(_estimates(model)),
        "sigma2": fit.sigma2,
        "loglik": fit.loglik,
        **{kind: fit.score(kind) for kind in LABELS},
        "n": fit.n,
    }


def model_notes(analysis: Analysis) -> list[str]:
    """Return what was simplified, allowed for or found wanting in the model."""
    model = modelling.arima(analysis)
    cycles = [
        f"a cycle of {round(cycle, 2):,.10g} steps ({count} harmonic{'s' * (count > 1)})"
        for cycle, count in model.regression.fourier
    ]
    return [
        *model.notes,
        *([f"Fourier terms follow {' and '.join(cycles)}."] if cycles else []),
        *arima_notes(analysis),
        *outlier_notes(analysis),
        *([model.fit.inadmissibility] if model.fit.inadmissibility else []),
    ]


def equation(model: FittedArima) -> str:
    """Write the model with the backshift operator B."""
    order, lam = model.fit.order, model.transform.lam
    ar, ma, sar, sma = factors(order, model.fit.arma.tolist())
    series = "y" if lam is None else "log y" if lam == 0 else f"BoxCox(y, {lam:g})"
    terms = ""
    for name, slope in zip(model.fit.problem.terms, model.fit.slopes, strict=True):
        if name not in {"mean", "drift", "trend"}:
            terms += " − regression"
            break
        terms += _signed(-slope, ".5g") + ("" if name == "mean" else " t")
    left = _factor(ar, -1, 1) + _factor(sar, -1, order.period)
    left += _difference(1, order.d) + _difference(order.period, order.D)
    series = f"({series}{terms})" if terms and left else f" {series}{terms}"
    return f"{left}{series} = {_factor(ma, 1, 1)}{_factor(sma, 1, order.period)} ε".replace(
        "  ", " "
    ).strip()


def _estimates(model: FittedArima) -> Table:
    fit = model.fit
    return estimates_table(zip(fit.names, fit.estimates.tolist(), fit.se.tolist(), strict=True))


def _labels(model: FittedArima, series: Series) -> dict[str, str]:
    return {s.name: f"{s.kind} {series.label(s.position)}" for s in model.regression.outliers}


def _power(exponent: int) -> str:
    return str(exponent).translate(_SUPERSCRIPTS) if exponent > 1 else ""


def _signed(value: float, style: str) -> str:
    return f" {'−' if value < 0 else '+'} {abs(value):{style}}"


def _factor(values: list[float], sign: int, lag: int) -> str:
    terms = [f"{_signed(sign * c, '.2f')}B{_power(lag * i)}" for i, c in enumerate(values, 1)]
    if len(terms) > 5:
        terms[3:-1] = [" …"]
    return f"(1{''.join(terms)})" if terms else ""


def _difference(lag: int, count: int) -> str:
    return f"(1 − B{_power(lag)}){_power(count)}" if count else ""
