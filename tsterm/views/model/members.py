"""The models behind the forecast, their weights, and why each is there."""

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.holdout import holdout
from tsterm.views.shapes import Column, Section, Sentence, Table, Tone


def table(analysis: Analysis) -> Section:
    known = holdout(analysis).known if analysis.spec.forecast.holdout else analysis
    model = modelling.fitted(known)
    members = sorted(model.members, key=lambda member: -member.weight)
    columns = (Column("name", "member"), Column("weight", style="percent"))
    whole = Table((*columns, Column("reason")), [(m.name, m.weight, m.reason) for m in members])
    data = {"members": whole}
    if analysis.spec.model.chosen != "blend":
        alone = Sentence(f"The forecast is that of {model.label} alone.", "muted")
        return Section("Members", (alone,), whole, data)
    tones: list[Tone] = ["plain" if member.weight else "muted" for member in members]
    shown = Table(columns, [(member.name, member.weight) for member in members], tones)
    reasons = (Sentence(f"{m.name}: {m.reason}", "muted") for m in members if m.reason)
    return Section("Members of the blend", (shown, *reasons), whole, data)
