"""Whether the forecast is worth anything, in words."""

import math

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import Backtest, Verdict, backtest
from tsterm.engine.evaluation.accuracy import LEAST_ORIGINS
from tsterm.errors import TstermError
from tsterm.views.shapes import Sentence, Tone

TONES: dict[Verdict, Tone] = {"better": "good", "same": "warn", "worse": "bad", "unknown": "muted"}
BRIEFLY: dict[Verdict, str] = {
    "better": "beats {} ✓",
    "same": "no better than {}",
    "worse": "worse than {} ✗",
    "unknown": "too few origins to judge",
}


def standing(analysis: Analysis) -> Sentence:
    """Return the verdict for the status line. It shares its backtest with the backtest page."""
    try:
        result = backtest(analysis)
    except TstermError:
        return Sentence("cannot be backtested", "muted")
    brief = briefly(result)
    if result.verdict == "unknown" or math.isnan(result.coverage):
        return brief
    return Sentence(f"{brief.text} · 95% band held {result.coverage:.0%}", brief.tone)


def briefly(result: Backtest) -> Sentence:
    return Sentence(BRIEFLY[result.verdict].format(result.best.name), TONES[result.verdict])


def in_full(result: Backtest) -> Sentence:
    """Return the verdict with the size of the difference and the test behind it."""
    best, test, verdict = result.best, result.best.test, result.verdict
    ours, theirs = result.accuracy.mae[0], best.accuracy.mae[0]
    if test is None:
        text = (
            f"No verdict: the test needs {LEAST_ORIGINS} origins. "
            "Shorten the horizon, use more origins or load a longer series."
        )
        return Sentence(text, TONES[verdict])
    lead = {"better": "Better than", "worse": "Worse than"}.get(verdict, "No better than")
    text = f"{lead} {best.name}, the best baseline: "
    if test.statistic is None and not test.difference:
        return Sentence(text + "the errors are identical.", TONES[verdict])
    text += _gap(ours, theirs)
    if verdict == "same":
        agrees = (ours < theirs) == (test.difference < 0)
        text += ", which could be chance" if agrees else ", but not over the first steps"
    return Sentence(f"{text}.", TONES[verdict])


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
