"""The advice on a model, and the verdict on its residuals."""

from tsterm.analysis import diagnosis, modelling
from tsterm.analysis.advice.on_forecast import negative_band, negative_forecast
from tsterm.analysis.advice.piece import Advice
from tsterm.analysis.advice.rules import ranked
from tsterm.analysis.advice.track_record import track_record
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.holdout import known_part
from tsterm.engine.stats.residuals import DOUBTFUL
from tsterm.errors import ModelError
from tsterm.views.backtest.verdict import Standing
from tsterm.views.shapes import Column, Section, Sentence, Table

NOTHING = Sentence("No advice: nothing stands out against this model.", "good")
MORE = "`tsterm check` tests this model ({}), and `tsterm backtest` scores it."


def advice(analysis: Analysis) -> list[Advice]:
    """Return every piece, the most useful first."""
    return list(ranked(analysis))


def in_order(on_model: list[Advice], from_backtest: list[Advice]) -> list[Advice]:
    """Put a cause that the checks found before its effect, and mere explanations last."""
    return sorted([*on_model, *from_backtest], key=lambda piece: not piece.alarm)


def for_command_line(analysis: Analysis) -> Section:
    """The full list, with the options and keys that apply it."""
    pieces = in_order(advice(analysis), track_record(analysis))
    rows = [
        (p.kind, p.text, *((p.remedy.option, p.remedy.key) if p.remedy else (None, None)))
        for p in pieces
    ]
    table = Table(tuple(map(Column, ("kind", "text", "option", "key"))), rows)
    return Section("Advice", _sentences(pieces) or (NOTHING,), table, {"advice": table})


def on_forecast(analysis: Analysis) -> Section:
    """What the forecast alone shows to be wrong. It runs no test, and so costs nothing."""
    known = known_part(analysis)
    piece = negative_forecast(known) or negative_band(known)
    pieces = [piece] if piece else []
    more = Sentence(MORE.format(modelling.fitted(known).label), "muted")
    return Section("Advice", (*_sentences(pieces), more), data={"notes": [p.text for p in pieces]})


def residual_verdict(analysis: Analysis) -> Standing:
    """Return a few words for the status line, from the robust Ljung-Box test.

    Passing earns no tick: only the backtest shows whether a forecast is worth anything.
    """
    whose = "residuals" if analysis.spec.model.chosen == "arima" else "ARIMA residuals"
    if modelling.arima(analysis).fit.problem.exact:
        return Standing(Sentence("exact fit", "muted"))
    try:
        white = diagnosis.whiteness(analysis)
    except ModelError:
        white = None
    if white is None:
        return Standing(Sentence(f"{whose} untested", "muted"))
    if white.correlated:
        return Standing(Sentence(f"{whose} correlated ✗", "bad"))
    if white.robust.p_value < DOUBTFUL:
        return Standing(Sentence(f"{whose} borderline", "warn"))
    return Standing(Sentence(f"{whose} pass"))


def _sentences(pieces: list[Advice]) -> tuple[Sentence, ...]:
    return tuple(Sentence(piece.text, "warn" if piece.alarm else "plain") for piece in pieces)
