"""Whether the forecast is worth anything, in words."""

from dataclasses import dataclass, replace

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import Backtest, Verdict, backtest
from tsterm.engine.evaluation.accuracy import LEAST_ORIGINS
from tsterm.errors import TstermError
from tsterm.views.backtest.notes import name_of
from tsterm.views.shapes import Sentence, Tone

LONGEST_NAMES = 12
"""Characters of regressors' names that the status line has room for."""
TONES: dict[Verdict, Tone] = {"better": "good", "same": "warn", "worse": "bad", "unknown": "muted"}
BRIEFLY: dict[Verdict, str] = {
    "better": "beats {} ✓",
    "same": "no better than {}",
    "worse": "worse than {} ✗",
    "unknown": "too few origins to judge",
}


@dataclass(frozen=True)
class Standing:
    """A verdict for the status line."""

    brief: Sentence
    detail: str = ""
    """What follows it where there is room."""


def standing(analysis: Analysis) -> Standing:
    """Return the verdict on the forecast. It shares its backtest with the backtest page."""
    try:
        result = backtest(analysis)
    except TstermError:
        return Standing(Sentence("cannot be backtested", "muted"))
    brief = briefly(result)
    if result.verdict == "unknown":
        return Standing(brief)
    if names := ", ".join(analysis.series.regressors):
        foresight = names if len(names) <= LONGEST_NAMES else "regressors"
        brief = replace(brief, text=f"{brief.text} given future {foresight}")
    return Standing(brief, f"95% band held {result.coverage:.0%}")


def briefly(result: Backtest) -> Sentence:
    """Return the verdict in a few words. A win earns its tick only if nothing speaks against it."""
    baseline = name_of(result.best)
    if result.latest_miss:
        return Sentence("latest forecasts missed ✗", "bad")
    if result.verdict == "better" and result.bands_fail:
        return Sentence(f"beats {baseline}, bands too narrow", "warn")
    return Sentence(BRIEFLY[result.verdict].format(baseline), TONES[result.verdict])


def doubts(result: Backtest) -> list[Sentence]:
    """Return what speaks against the forecast, whatever its average error."""
    said = []
    if result.latest_miss:
        said.append(Sentence("The latest forecasts missed badly.", "bad"))
    if result.bands_fail:
        missed = 1 - result.coverage
        said.append(Sentence(f"The 95% band is too narrow: it missed {missed:.0%}.", "warn"))
    return said


def in_full(result: Backtest) -> Sentence:
    """Return the verdict with the size of the difference and the test behind it."""
    best, test, verdict = result.best, result.best.test, result.verdict
    tone: Tone = "plain" if verdict == "better" and doubts(result) else TONES[verdict]
    ours, theirs = result.accuracy.mae[0], best.accuracy.mae[0]
    if test is None:
        text = (
            f"No verdict: the test needs {LEAST_ORIGINS} origins. "
            "Shorten the horizon, use more origins or load a longer series."
        )
        return Sentence(text, tone)
    lead = {"better": "Better than", "worse": "Worse than"}.get(verdict, "No better than")
    text = f"{lead} {name_of(best)}, the best baseline: "
    if test.statistic is None and not test.difference:
        return Sentence(text + "the errors are identical.", tone)
    text += _gap(ours, theirs)
    if verdict == "same":
        agrees = (ours < theirs) == (test.difference < 0)
        text += ", which could be chance" if agrees else ", but not over the first steps"
    return Sentence(f"{text}.", tone)


def evidence(result: Backtest) -> list[str]:
    """State the test, with its loss and horizon."""
    test = result.best.test
    if test is None:
        return []
    steps = "step 1" if test.steps == 1 else f"steps 1-{test.steps:,}"
    chance = "p < 0.001" if test.p_value < 0.001 else f"p = {test.p_value:.3f}"
    return [f"{chance} by the corrected Diebold-Mariano test (absolute error, {steps})."]


def _gap(ours: float, theirs: float) -> str:
    if ours > 2 * theirs:
        return f"MAE is {ours / theirs:,.1f} times as high" if theirs else "that one makes no error"
    change = ours / theirs - 1 if theirs else 0.0
    digits = 0 if abs(change) >= 0.1 else 1 if abs(change) >= 0.001 else 2
    return f"MAE is {abs(change):.{digits}%} {'lower' if change < 0 else 'higher'}"
