"""The tests of a model, each with a sentence."""

from dataclasses import asdict

from tsterm.analysis import diagnosis, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.stats.residuals import DOUBTFUL, Normality, Whiteness
from tsterm.engine.stats.significance import FEWEST, LATEST, HypothesisTest
from tsterm.views.model.fit import model_data, model_notes
from tsterm.views.model.stationarity import p_value
from tsterm.views.shapes import Column, Section, Sentence, Table, Value
from tsterm.wording import counted

NAMES = {
    "ljung_box": "Ljung-Box",
    "ljung_box_robust": "robust Ljung-Box",
    "jarque_bera": "Jarque-Bera",
    "arch_lm": "ARCH-LM",
    "adf": "ADF of series",
    "kpss": "KPSS of series",
}
COLUMNS = (Column("test"), Column("statistic"), Column("p_value", "p", "p_value"), Column("df"))


def tests(analysis: Analysis) -> Section:
    """The residual tests in words. Its numbers include the tests of stationarity."""
    model, level = modelling.arima(analysis), diagnosis.unit_root(analysis)
    white, shape = diagnosis.whiteness(analysis), diagnosis.normality(analysis)
    outcomes = {
        "ljung_box": white.plain if white else None,
        "ljung_box_robust": white.robust if white else None,
        "jarque_bera": shape.jarque_bera if shape else None,
        "arch_lm": diagnosis.arch_lm(analysis),
        "adf": level.adf,
        "kpss": level.kpss,
    }
    blank = dict.fromkeys(column.key for column in COLUMNS[1:])
    numbers = {name: asdict(test) if test else blank for name, test in outcomes.items()}
    rows = [(name, *test.values()) for name, test in numbers.items()]
    repeat = "" if white and white.adjusted else "ljung_box_robust"
    shown = Table(COLUMNS, [_row(name, t) for name, t in outcomes.items() if t and name != repeat])
    sentences = (_correlation(white), _shape(shape), _spread(outcomes["arch_lm"]))
    data = {
        "model": model_data(model),
        "tests": numbers,
        "notes": [*model_notes(analysis), *_notes(analysis)],
    }
    parts = (*sentences, shown) if shown.rows else sentences
    return Section(f"Tests · {model.label}", parts, Table(COLUMNS, rows), data)


def _row(name: str, test: HypothesisTest) -> tuple[Value, ...]:
    clipped = {0.01: "<0.01", 0.1: ">0.1"} if name == "kpss" else {}
    return NAMES[name], test.statistic, clipped.get(test.p_value, test.p_value), test.df


def _correlation(white: Whiteness | None) -> Sentence:
    if white is None:
        return Sentence("There are too few residuals for the Ljung-Box test.", "muted")
    differs = (white.plain.p_value < DOUBTFUL) != (white.robust.p_value < DOUBTFUL)
    test = f"{'robust ' if white.adjusted else ''}Ljung-Box {p_value(white.robust)}"
    if differs:
        test += "; the plain test is misled by changing volatility or by gaps"
    where = f"by {white.worst:.2f} at lag {white.worst_lag} ({test})."
    if white.correlated:
        return Sentence(f"The residuals are correlated, {where}", "bad")
    if white.robust.p_value < DOUBTFUL:
        return Sentence(f"The residuals may be correlated, {where}", "warn")
    return Sentence(f"No correlation is left up to lag {white.lags} ({test}).", "good")


def _shape(shape: Normality | None) -> Sentence:
    if shape is None:
        return Sentence(f"The Jarque-Bera test needs {FEWEST} residuals.", "muted")
    test = f"Jarque-Bera {p_value(shape.jarque_bera)}"
    if shape.jarque_bera.p_value >= DOUBTFUL:
        return Sentence(f"The residuals look normal ({test}).", "good")
    # Whichever of its two terms is the larger names the fault.
    if shape.skew**2 > (shape.kurtosis - 3) ** 2 / 4:
        fault = f"are skewed {'upward' if shape.skew > 0 else 'downward'} (skew {shape.skew:.2f}"
    else:
        fault = (
            f"have {'fat' if shape.kurtosis > 3 else 'thin'} tails (kurtosis {shape.kurtosis:.1f}"
        )
    return Sentence(f"The residuals {fault}, {test}).", "warn")


def _spread(test: HypothesisTest | None) -> Sentence:
    if test is None:
        return Sentence("The residuals are too few or too regular for the ARCH-LM test.", "muted")
    if test.p_value >= DOUBTFUL:
        return Sentence(f"Large errors do not cluster (ARCH-LM {p_value(test)}).", "good")
    return Sentence(f"Large errors follow large errors (ARCH-LM {p_value(test)}).", "warn")


def _notes(analysis: Analysis) -> list[str]:
    fit = modelling.arima(analysis).fit
    notes = ["ADF and KPSS test the series as modelled, and their df is the number of lags."]
    if count := diagnosis.unit_root(analysis).regressors:
        notes.append(
            f"Their p-values allow for {counted(count, 'wandering regressor')}, "
            "as in the tests of Engle and Granger and of Shin."
        )
    if fit.n > LATEST:
        notes.append(f"ADF, KPSS and ARCH-LM use the last {LATEST:,} values.")
    if fit.n + fit.order.lost < len(analysis.series):
        notes.append("ADF, KPSS and ARCH-LM close up the gaps.")
    return notes
