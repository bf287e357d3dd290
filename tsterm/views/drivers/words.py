"""The calendar, the events and the regressors in words, for the notes and the status line."""

import re
from collections.abc import Iterator

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.drivers import in_force
from tsterm.engine.models.terms.calendar.countries import place_name
from tsterm.engine.models.terms.calendar.country_choice import CountryChoice
from tsterm.engine.models.terms.calendar.monthly import MonthlyCalendar
from tsterm.engine.models.terms.effects import Effects
from tsterm.wording import counted, spoken_list

LONGEST_LIST = 16
"""Cells on the status line for the names of regressors and events. More are only counted."""
_WITH_ARTICLE = re.compile(r"United [^,]+|[^,]+ (Islands|Republic)|Netherlands|Philippines|Bahamas")
_KINDS = {
    "near holiday": "the days around holidays",
    "date": "dates that recur each year",
    "day of month": "days of the month",
}


def driver_notes(analysis: Analysis) -> list[str]:
    effects = in_force.effects(analysis)
    idle = [each.name for each in effects.responses.each if not (each.slope or each.se)]
    unused = (f"{name} has no effect: it never varies, or the rest explains it." for name in idle)
    return [*calendar_notes(effects), *unused, *effects.known.notes(modelling.horizon(analysis))]


def arima_notes(analysis: Analysis) -> list[str]:
    """Return the notes of the ARIMA model, whichever forecaster is in force."""
    return driver_notes(analysis.varied(model="arima"))


def status_terms(analysis: Analysis) -> list[str]:
    """Name what is in force, in as few cells as will do."""
    effects = in_force.effects(analysis)
    known, terms = effects.known, []
    if effects.calendar:
        terms.append(f"+ holidays {effects.country.code}" if effects.country else "+ calendar")
    if names := list(dict.fromkeys([*known.series.regressor_columns, *known.event_names])):
        is_short = len(", ".join(names)) <= LONGEST_LIST
        terms.append(f"+ {', '.join(names) if is_short else counted(len(names), 'driver')}")
    if known.exclude:
        terms.append(f"− {counted(len(known.exclude), 'range')}")
    return [*terms, "(what if)"] if known.settings else terms


def calendar_notes(effects: Effects) -> Iterator[str]:
    calendar = effects.calendar
    if calendar is None:
        return
    if isinstance(calendar, MonthlyCalendar):
        found = list(dict.fromkeys(map(calendar.subject, calendar.chosen)))
    else:
        if effects.country:
            yield _why(effects.country, effects.known.series.calendar.is_weekly)
        recurrences = (family.recurrence for family in calendar.found.families)
        found = list(
            dict.fromkeys(_KINDS.get(r.kind) or getattr(r, "feast", "") for r in recurrences)
        )
    if found := [each.removesuffix(" Sunday") for each in found if each]:
        also = "also " if effects.country else ""
        yield f"The forecast {also}allows for {spoken_list(found)}; --holidays none turns that off."


def _spoken(code: str) -> str:
    name = place_name(code)
    return f"the {name}" if _WITH_ARTICLE.fullmatch(name) else name


def _why(country: CountryChoice, weekly: bool) -> str:
    place = f"{_spoken(country.code)} ({country.code})"
    if not country.seen:
        return f"The forecast allows for the public holidays of {place}, as asked."
    days, step = (
        ("weeks with a holiday", "weeks") if weekly else ("holidays on working days", "days")
    )
    said = (
        f"The public holidays of {place} fit best: {country.unusual} of its {country.seen} {days} "
        f"are among the {'lowest' if country.lower else 'highest'} tenth of {step}."
    )
    if rivals := country.rivals:
        others = _spoken(rivals[0]) if len(rivals) == 1 else f"{len(rivals)} other countries"
        said += f" Those of {others} fit about as well; --holidays names the right ones."
    return said
