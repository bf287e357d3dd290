"""The date part of a cell: a day, week, month, quarter, half-year or year."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal, NamedTuple

from tsterm.sources.files.words import MONTHS, fold

Order = Literal["day first", "month first", "year first"]
ORDERS: tuple[Order, ...] = ("day first", "month first", "year first")
GRAINS = ("daily", "weekly", "monthly", "quarterly", "half-yearly", "yearly")
DAY, WEEK, MONTH, QUARTER, HALF, YEAR = range(len(GRAINS))
FIRST_YEAR, LAST_YEAR = 1000, 2300
_LONGEST = 48
"""No date is longer, even with its weekday and month spelled out."""


class Day(NamedTuple):
    """The first day of a period. A year under 100 still lacks its century."""

    year: int
    month: int
    day: int
    grain: int


_NOISE = re.compile(
    r"\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b|(?<=\d)(st|nd|rd|th|er)\b"
    r"|\b(de|of|fy|cy)(?![a-z])|^x(?=\d{4})|\[yr\d{4}\]|\(?\b[pr]\)?$|\*+$|\(.\)$|[年月日년월일]"
    r"|^(mo|di|mi|do|fr|sa|so|\w+(tag|woch|dag)|(lun|mar|mercre|jeu|vendre|same)di|dimanche)\b"
    r"|^(w/[ec]|week (ending|of))\b|@|\bat\b"
)
_TOKEN = re.compile(r"[0-9]+|[^-\d\s/.,_':–]+")
_SPANS = {
    **dict.fromkeys(("m", "mm"), (MONTH, 1)),
    **dict.fromkeys(("q", "qtr", "quarter", "quartal", "t", "k", "kw"), (QUARTER, 3)),
    **dict.fromkeys(("h", "s"), (HALF, 6)),
}
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}


def readings(text: str) -> dict[Order, Day]:
    """Return what a date means under each order of its fields in which it is a real date."""
    if len(text) > _LONGEST:
        return {}
    found = {}
    for orders, day in _candidates(_NOISE.sub(" ", fold(text)).strip(" ,'")):
        if _exists(day):
            found.update(dict.fromkeys(orders, day))
    return found


def _exists(day: Day) -> bool:
    try:
        date(day.year if day.year >= 100 else 2000 + day.year, day.month, day.day)
    except ValueError:
        return False
    return day.year < 100 or FIRST_YEAR <= day.year <= LAST_YEAR


def _candidates(text: str) -> Iterator[tuple[tuple[Order, ...], Day]]:
    tokens = _TOKEN.findall(text)
    numbers = [token for token in tokens if token.isascii() and token.isdigit()]
    words = [token for token in tokens if token not in numbers]
    if not numbers or len(numbers) > 3 or not text[:1].isalnum():
        return
    if not words:
        yield from _numeric(numbers)
    elif len(words) == 1 and words[0] in MONTHS:
        yield from _named(numbers, MONTHS[words[0]], leading=tokens[0] == words[0])
    elif len(words) == 2 and tokens[:2] == words and set(words) <= MONTHS.keys():
        first, last = map(MONTHS.__getitem__, words)  # In `Nov-Jan 2020` the year is January's.
        if len(numbers) == 1 and len(numbers[0]) == 4:
            yield ORDERS, Day(int(numbers[0]) - (first > last), first, 1, MONTH)
    elif len(words) == 1 and (day := _period(numbers, words[0], tokens)):
        yield ORDERS, day


def _numeric(numbers: list[str]) -> Iterator[tuple[tuple[Order, ...], Day]]:
    values = [int(number) for number in numbers]
    match [len(number) for number in numbers], values:
        case [4, 1 | 2, 1 | 2], [year, month, day]:
            yield ORDERS, Day(year, month, day, DAY)
        case [1 | 2 as lead, 1 | 2, 2 | 4 as tail], [first, second, third]:
            yield ("day first",), Day(third, second, first, DAY)
            yield ("month first",), Day(third, first, second, DAY)
            if lead == tail:
                yield ("year first",), Day(first, second, third, DAY)
        case [8], [digits]:
            yield ORDERS, Day(digits // 10000, digits // 100 % 100, digits % 100, DAY)
        case [6], [digits] if digits % 100 == 13:  # The year's own row among its months.
            yield ORDERS, Day(digits // 100, 1, 1, YEAR)
        case [6], [digits]:
            yield ORDERS, Day(digits // 100, digits % 100, 1, MONTH)
        case ([4, 1 | 2], [year, month]) | ([1 | 2, 4], [month, year]):
            yield ORDERS, Day(year, month, 1, MONTH)
        case [4], [year] if year >= FIRST_YEAR:
            yield ORDERS, Day(year, 1, 1, YEAR)


def _named(
    numbers: list[str], month: int, leading: bool
) -> Iterator[tuple[tuple[Order, ...], Day]]:
    match [len(number) for number in numbers], [int(number) for number in numbers]:
        case [1 | 2 | 4 as length], [year] if length > 1 or not leading:
            yield ORDERS, Day(year, month, 1, MONTH)
        case ([4, 1 | 2], [year, day]) | ([1 | 2, 4], [day, year]):
            yield ORDERS, Day(year, month, day, DAY)
        case [1 | 2 as lead, 2], [first, second]:
            yield ("day first", "month first"), Day(second, month, first, DAY)
            if lead == 2 and not leading:
                yield ("year first",), Day(first, month, second, DAY)


def _period(numbers: list[str], word: str, tokens: list[str]) -> Day | None:
    """Read `2020Q1`, `Q1 2020`, `1Q20`, `2020 IV`, `2020M01`, `2020-H1` or `2020-W05`."""
    if word in _ROMAN:
        numbers, word = [*numbers, _ROMAN[word]], "q"
    if len(numbers) != 2 or (tokens[-1] == word and word != "q"):
        return None
    year, count = numbers
    if len(count) == 4 or (len(year) != 4 and (tokens[0] == word or len(year) == 1)):
        year, count = count, year
    if len(count) > 2 or len(year) not in ((2, 4) if word == "q" else (4,)):
        return None
    if word == "jj" or (word == "m" and count == "13"):  # The year's own row among its months.
        return Day(int(year), 1, 1, YEAR)
    if (
        word in ("w", "wk", "week")
        and 1 <= int(count) <= 53
        and FIRST_YEAR <= int(year) <= LAST_YEAR
    ):
        # A week 53 that ISO lacks is counted by another rule, which the whole column shows.
        monday = date.fromisocalendar(int(year), 1, 1) + timedelta(weeks=int(count) - 1)
        return Day(monday.year, monday.month, monday.day, WEEK)
    if word not in _SPANS:
        return None
    grain, months = _SPANS[word]
    return Day(int(year), (int(count) - 1) * months + 1, 1, grain)


def season_year(text: str) -> int | None:
    """Return the first year of a span such as `2019/20` or `2019-2020`."""
    found = re.fullmatch(r"(?:FY ?)?([0-9]{4}) ?[-/–] ?([0-9]{2}|[0-9]{4})", text)
    if found and (int(found[1]) + 1) % 100 == int(found[2]) % 100:
        return int(found[1])
    return None
