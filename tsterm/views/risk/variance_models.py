"""Every variance model beside its criteria, to choose from."""

from tsterm.analysis import risk
from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.arima.criteria import LABELS
from tsterm.spec import edits
from tsterm.views.actions import Action
from tsterm.views.shapes import Column, Section, Sentence, Table, Tone

CLOSE = 2.0
"""A criterion within this of the best has as much support (Burnham and Anderson, 2002)."""
COLUMNS = (
    Column("garch"),
    Column("errors"),
    Column("loglik", style="criterion"),
    *(Column(kind, label, "criterion") for kind, label in LABELS.items()),
)


def table(analysis: Analysis) -> Section:
    analysis = risk.on_returns(analysis)
    kind, current = analysis.spec.model.criterion, risk.garch(analysis)
    models = sorted(risk.variance_models(analysis), key=lambda model: model.score(kind))
    numbers = Table(COLUMNS, [(m.kind, m.errors, m.loglik, *map(m.score, LABELS)) for m in models])
    best, label = models[0], LABELS[kind]
    columns = (
        Column("model"),
        Column("errors"),
        Column("behind", f"Δ{label}", "criterion"),
        Column("score", label, "criterion", optional=True),
        Column("loglik", "log lik.", "criterion", optional=True),
    )
    rows = [
        (m.kind, m.errors, m.score(kind) - best.score(kind), m.score(kind), m.loglik)
        for m in models
    ]
    in_use = [(m.kind, m.errors) == (current.kind, current.errors) for m in models]
    tones: list[Tone] = ["model" if used else "plain" for used in in_use]

    def actions(row: int) -> list[Action]:
        chosen = models[row]
        return [
            Action(f"use {chosen.label}", edits.assign(garch=chosen.kind, errors=chosen.errors))
        ]

    if current.score(kind) - best.score(kind) <= CLOSE:
        verdict = Sentence("No model fits clearly better than the one in use.", "good")
    else:
        option = f"--garch {best.kind} --errors {best.errors}"
        verdict = Sentence(f"The best fit is {best.label} (enter).", "plain", option)
    parts = (Table(columns, rows, tones, actions), verdict)
    return Section(f"Variance models · {label}", parts, numbers, {"variance_models": numbers})
