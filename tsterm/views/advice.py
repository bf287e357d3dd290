"""The advice on a model, and the verdict on its residuals."""

from tsterm.analysis import diagnosis, modelling
from tsterm.analysis.advice import Advice, ranked
from tsterm.analysis.analysis import Analysis
from tsterm.engine.residuals import DOUBTFUL
from tsterm.errors import ModelError
from tsterm.views.shapes import Column, Panel, Sentence, Table

NOTHING = Sentence("No advice: nothing stands out against this model.", "good")


def advice(analysis: Analysis) -> list[Advice]:
    """Return every piece, the most useful first."""
    return list(ranked(analysis))


def listing(analysis: Analysis) -> Panel:
    """The full list, with the keys that apply it."""
    pieces = advice(analysis)
    return _panel(pieces, [piece.text for piece in pieces])


def for_command_line(analysis: Analysis) -> Panel:
    """The full list, with the options that apply it."""
    pieces = advice(analysis)
    return _panel(pieces, [piece.text_with_option for piece in pieces])


def residual_verdict(analysis: Analysis) -> Sentence:
    """Return a few words for the status line, from the robust Ljung-Box test."""
    if modelling.model(analysis).fit.problem.exact:
        return Sentence("exact fit", "muted")
    try:
        white = diagnosis.whiteness(analysis)
    except ModelError:
        white = None
    if white is None:
        return Sentence("residuals untested", "muted")
    if white.correlated:
        return Sentence("residuals correlated ✗", "bad")
    if white.robust.p_value < DOUBTFUL:
        return Sentence("residuals borderline", "warn")
    return Sentence("residuals ✓", "good")


def _panel(pieces: list[Advice], texts: list[str]) -> Panel:
    pairs = list(zip(pieces, texts, strict=True))
    rows = [(p.kind, text, p.remedy.option if p.remedy else None) for p, text in pairs]
    table = Table((Column("kind"), Column("text"), Column("option")), rows)
    parts = tuple(Sentence(text, "warn" if piece.alarm else "plain") for piece, text in pairs)
    return Panel("Advice", parts or (NOTHING,), table, {"advice": table})
