"""Any declared option, as the dashboard shows it and edits it."""

from typing import Any

from tsterm.spec import edits
from tsterm.spec.arguments import from_keywords
from tsterm.spec.edits import Edit, Shown
from tsterm.spec.option import Option
from tsterm.spec.spec import Spec

SEPARATOR = ";"
"""Between the items of an option that repeats."""


def label(option: Option) -> str:
    return option.name.replace("_", " ")


def summary(option: Option) -> str:
    return f"{option.help[0].upper()}{option.help[1:]}"


def written(option: Option, value: Any) -> str:
    """Write a value as a prompt takes it, and a switch as on or off."""
    if option.notation is None and value is not None:
        return "on" if value else "off"
    if option.repeats:
        return f"{SEPARATOR} ".join(map(option.show, value or ()))
    return option.show(value)


def values_of(option: Option) -> list[Any]:
    """Return every value that it can have, its default first, or none if it has to be typed."""
    if option.notation is None:
        values = [True, False] if option.opposite or not option.default else [True]
    elif option.notation.choices:
        values = [option.parse(word) for word in option.notation.choices]
    else:
        return []
    return [option.default, *(value for value in values if value != option.default)]


def assign(option: Option, given: Any) -> Edit:
    """Return the edit that sets an option as its flag would. None is its default."""

    def edit(spec: Spec, shown: Shown) -> Spec:
        base = spec
        if option.name == "period" and option.parse(given) == 1:
            # Seasonal terms would conflict with it, so they go with the season.
            base = spec.varied(seasonal=None, seasonal_diff=None)
        return edits.typed(spec, shown, from_keywords({option.name: given}, base))

    return edit


def typed(option: Option, text: str) -> Edit:
    """Return the edit for what was typed at a prompt. A blank is the default."""
    if option.repeats:
        return assign(option, [item.strip() for item in text.split(SEPARATOR) if item.strip()])
    return assign(option, text or None)


def step(option: Option, by: int) -> Edit:
    """Return the edit that moves on through an option's values, and round again."""

    def edit(spec: Spec, shown: Shown) -> Spec:
        values, now = values_of(option), option.of(spec)
        at = values.index(now) + by if now in values else 0
        return assign(option, values[at % len(values)])(spec, shown)

    return edit
