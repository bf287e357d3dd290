"""Why the automatic model was chosen, and what came next."""

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.arima.criteria import LABELS
from tsterm.views.shapes import Column, Section, Sentence, Table, Tone

RIVALS = 8


def reasons(analysis: Analysis) -> Section:
    choice = modelling.arima(analysis).choice
    if choice is None:
        return Section(
            "Choice", (Sentence("The order was given, so nothing was searched.", "muted"),)
        )
    columns = (
        Column("model"),
        Column("score", LABELS[analysis.spec.model.criterion], "criterion"),
        Column("status", "status", optional=True),
    )
    constant = " with drift" if choice.order.lost else " with mean"
    rivals = choice.rivals(RIVALS)
    rows = [
        (f"{r.order}{constant * r.constant}", r.score, r.inadmissibility or "ok") for r in rivals
    ]
    tones: list[Tone] = [
        "model" if r[:2] == choice.winner else "muted" if r.inadmissibility else "plain"
        for r in rivals
    ]
    ranking = Table(columns, rows, tones)
    data = {"reasons": list(choice.reasons), "runners_up": ranking}
    reasons = tuple(map(Sentence, choice.reasons))
    return Section("Choice", (*reasons, ranking) if rows else reasons, ranking, data)
