"""Excluded ranges and events on a plot, and what the cursor can do with a range."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from tsterm.analysis.analysis import Analysis
from tsterm.data.calendar.spans import covered, span_of
from tsterm.data.series import Series
from tsterm.errors import UsageError
from tsterm.spec.edits import Edit, Shown
from tsterm.spec.knowledge import Event, TimeSpan
from tsterm.spec.spec import OPTIONS, Spec
from tsterm.views.actions import Action, Actions, Question
from tsterm.views.shapes import Shade, Tone


def shades(analysis: Analysis, steps: int = 0, named_from: float = 0) -> Iterator[Shade]:
    """Shade each range. One that ends before `named_from` is kept out of the legend."""
    model, series = analysis.spec.model, analysis.series
    marked: list[tuple[TimeSpan, str, Tone, str]] = [
        *((span, "--exclude", "warn", "left out") for span in model.exclude),
        *((event.span, "--event", "third", event.name) for event in model.events),
    ]
    for span, option, tone, label in marked:
        if len(at := np.flatnonzero(covered(series, [span], option, steps))):
            yield Shade(float(at[0]), float(at[-1]), tone, label if at[-1] >= named_from else "")


def range_actions(analysis: Analysis) -> Callable[[float, float], Actions]:
    return lambda first, last: list(_offered(analysis, round(first), round(last)))


def leave_out(span: TimeSpan) -> Action:
    return Action("leave it out as abnormal", _adding("exclude", span))


def set_future(series: Series, column: str, span: TimeSpan | None = None) -> Action:
    """Ask for a regressor's future, over a range or over the whole horizon."""
    levels = next((r.levels for r in series.regressor_origins.values() if r.column == column), ())
    note = "A number, a change such as +10%, or a value for each step, such as 3,3.5,4."
    if levels:
        note = f"One of {', '.join(levels)}, or one for each step with commas between."

    def answer(text: str) -> Edit:
        def edit(spec: Spec, shown: Shown) -> Spec:
            others = tuple(s for s in spec.model.settings if (s.column, s.span) != (column, span))
            typed = [f"{column}={text}{f'@{span}' if span else ''}"] if text else []
            return spec.varied(set=(*others, *OPTIONS["set"].parse(typed)))

        return edit

    title = f"Set {column} {f'for {span}' if span else 'from now on'}"
    return Action(f"set {column}", Question(title, f"{note} A blank undoes it.", answer))


def _offered(analysis: Analysis, first: int, last: int) -> Iterator[Action]:
    series, model, n = analysis.series, analysis.spec.model, len(analysis.series)
    span, ahead = span_of(series, first, last), max(last + 1 - n, 0)

    def is_touched(other: TimeSpan) -> bool:
        return bool(covered(series, [other], "--event", ahead)[first : last + 1].any())

    if first < n:
        yield leave_out(span_of(series, first, min(last, n - 1)))
        note = "Mark its other occurrences, past and future, with the same name."
        yield Action("name it as an event", Question("Name the event", note, partial(_named, span)))
    for name in dict.fromkeys(event.name for event in model.events):
        yield Action(f"mark it as {name}", _adding("event", Event(name, span)))
    if last >= n:
        for column in series.regressor_columns:
            yield set_future(series, column, span_of(series, max(first, n), last))
    exclude = tuple(other for other in model.exclude if not is_touched(other))
    events = tuple(event for event in model.events if not is_touched(event.span))
    if (exclude, events) != (model.exclude, model.events):
        yield Action("clear its marks", lambda spec, _: spec.varied(exclude=exclude, event=events))


def _named(span: TimeSpan, name: str) -> Edit:
    if not name:
        raise UsageError("An event needs a name.", "Type one, such as sale.")
    return _adding("event", Event(name, span))


def _adding(option: str, item: TimeSpan | Event) -> Edit:
    def edit(spec: Spec, shown: Shown) -> Spec:
        return spec.varied(**{option: tuple(dict.fromkeys([*OPTIONS[option].of(spec), item]))})

    return edit
