"""The models behind the forecast, their weights, and why each is there."""

from itertools import cycle

import numpy as np

from tsterm.analysis import forecasting, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.holdout import known_part
from tsterm.data.series import Floats
from tsterm.views import future_steps
from tsterm.views.shapes import Chart, Column, Line, Section, Sentence, Table, Tone

TONES: tuple[Tone, ...] = ("other", "third", "good", "muted")


def table(analysis: Analysis) -> Section:
    known = known_part(analysis)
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


def plot(analysis: Analysis) -> Section:
    """Each member's own forecast beside the blend's, to show where they disagree."""
    known = known_part(analysis)
    ahead, series = forecasting.forecast(known), known.series
    steps = len(ahead.point)
    x = future_steps.positions(series, steps)

    def line(path: Floats, tone: Tone, label: str) -> Line:
        return Line(x, np.append(series.values[-1], path), tone, label)

    own = zip(ahead.members.items(), cycle(TONES))
    layers = (
        Line(np.arange(float(len(series))), series.values),
        *(line(path, tone, name) for (name, path), tone in own),
        line(ahead.point, "model", "blend"),
    )
    opening = future_steps.recent(series, steps, steps)
    return Section("By member", (Chart(layers, future_steps.axis(series, steps), opening=opening),))
