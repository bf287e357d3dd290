"""Public holidays from the `holidays` package, as arrays of days counted from 1970."""

import contextlib
import datetime
import difflib
import re
import warnings
import zlib
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from tsterm.atomic import replacing
from tsterm.config import cache_dir
from tsterm.data.series import Ints
from tsterm.engine.models.terms.calendar.days import years_of
from tsterm.errors import UsageError

if TYPE_CHECKING:
    from holidays import HolidayBase

NAME_HASHES = 2**20


@cache
def all_codes() -> tuple[str, ...]:
    """Return each country's code, followed by those of its subdivisions, such as `US-CA`."""
    import holidays

    countries = holidays.list_supported_countries(include_aliases=False)
    return tuple(
        code
        for country, parts in countries.items()
        for code in (country, *(f"{country}-{part}" for part in parts))
    )


def checked_code(typed: str) -> str:
    """Return the code that `DE`, `deu`, `Germany`, `us-ca` or `US-California` stands for."""
    import holidays

    country, _, part = typed.partition("-")
    names = _country_names()
    known = {name.casefold(): code for code, name in names.items()}
    known |= {code.casefold(): code for code in holidays.list_supported_countries()}
    if typed.casefold() in known:
        country, part = typed, ""
    if country.casefold() not in known:
        near = difflib.get_close_matches(typed.casefold(), known, 1, 0.7)
        example = _table(known[near[0]], ()).country if near else "DE"
        raise UsageError(
            f"There is no calendar of holidays for {typed!r}.",
            f"Give a country's ISO code, such as {example} for {names[example]}, or auto or none.",
        )
    table = _table(known[country.casefold()], ())
    if not part:
        return table.country
    parts = {code.casefold(): code for code in table.subdivisions}
    parts |= {name.casefold(): code for name, code in table.subdivisions_aliases.items()}
    if part.casefold() not in parts:
        listed = f", or with one of {', '.join(table.subdivisions)}" if table.subdivisions else ""
        raise UsageError(
            f"{names[table.country]} has no subdivision {part!r}.",
            f"Give {table.country} alone{listed}.",
        )
    return f"{table.country}-{parts[part.casefold()]}"


def place_name(code: str) -> str:
    """Return words such as `Germany` or `California, United States`."""
    table = _table(code, ())
    country = _country_names()[table.country]
    names = [name for name, part in table.subdivisions_aliases.items() if part == table.subdiv]
    return f"{names[0] if names else table.subdiv}, {country}" if table.subdiv else country


def holidays_between(code: str, first: int, last: int) -> dict[int, str]:
    """Return the name of each holiday from the `first` day to the `last`."""
    years = years_of(np.array([first, last]))
    return {
        day: name
        for year in range(years[0], years[1] + 1)
        for day, name in holidays_of(code, year).items()
        if first <= day <= last
    }


@lru_cache(maxsize=1024)
def holidays_of(code: str, year: int) -> dict[int, str]:
    """Return the English name of each holiday, by its day."""
    table = _table(code, [year])
    return {_day(date): table.get_list(date)[0] for date in table if date.year == year}


@lru_cache(maxsize=64)
def world_holidays(year: int) -> Ints:
    """Return three rows: each holiday's calendar in `all_codes`, its day and a hash of its name.

    Working out every calendar is slow, so each year is kept in the user's cache folder.
    """
    from holidays.version import __version__ as version

    path = cache_dir() / "holidays" / version / f"{year}.npz"
    try:
        with path.open("rb") as stored:
            table = np.load(stored)["table"]
    except Exception:  # The archive has a checksum, and damage elsewhere can raise anything.
        rows = [
            (place, _day(date), zlib.crc32(name.encode()) % NAME_HASHES)
            for place, code in enumerate(all_codes())
            for date, name in _table(code, [year]).items()
            if date.year == year
        ]
        table = np.array(rows, np.int32).reshape(-1, 3).T
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                np.savez(file, table=table)
    return np.ascontiguousarray(table, np.int64)


@cache
def _country_names() -> dict[str, str]:
    from holidays.registry import COUNTRIES

    spaced = re.compile(r"(?<=[a-z])(?=[A-Z])")
    return {code: spaced.sub(" ", name) for name, code, *_ in COUNTRIES.values()}


def _table(code: str, years: Iterable[int]) -> "HolidayBase":
    import holidays

    country, _, part = code.partition("-")
    with warnings.catch_warnings(action="ignore"):  # Some calendars warn of years they lack.
        return holidays.country_holidays(
            country, part or None, years, expand=False, language="en_US"
        )


def _day(date: datetime.date) -> int:
    return (date - datetime.date(1970, 1, 1)).days
