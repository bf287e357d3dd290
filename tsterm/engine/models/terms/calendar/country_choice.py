"""Which country's holidays, if any, are the unusual days of a series."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tsterm.data.series import Floats, Ints
from tsterm.engine.models.terms.calendar.countries import NAME_HASHES, all_codes, world_holidays
from tsterm.engine.models.terms.calendar.days import (
    easter_offsets,
    first_days,
    month_and_day,
    weekdays,
    years_of,
)
from tsterm.engine.models.terms.shrinkage import UNUSUAL, normal_scores

LIKELY = {
    code: odds
    for odds, codes in (
        (60.0, "US"),
        (25.0, "DE GB"),
        (10.0, "AU BR CA CH CN ES FR IN IT JP KR MX NL PL RU SE"),
        (3.0, "AR AT BE CL CO CZ DK FI GR HK HU ID IE IL NO NZ PT RO SA SG TR TW UA ZA"),
    )
    for code in codes.split()
}
"""Prior odds against 0.1 for any other country. They settle ties, which a short history leaves."""
YEARS = 8
"""The choice looks at so many years, the latest."""
LIKELY_ENOUGH = 3.0
"""Log odds of 20 to 1, after the prior has paid for the search among calendars."""
EXTREME_TENTH = 1.28
AS_MARKED = 0.6
"""The share of a national holiday's evidence that a subdivision's own days must bring."""
CLOSE = 2.0
"""Calendars whose log odds are this near the best one's fit about as well."""


@dataclass(frozen=True)
class CountryChoice:
    code: str
    seen: int = 0
    """Its holidays on working days in the years that were looked at."""
    unusual: int = 0
    """Those of them among the most extreme tenth of days."""
    lower: bool = True
    rivals: tuple[str, ...] = ()
    """Other countries that fit about as well."""


def _may_have_holidays(days: Ints, errors: Floats, scores: Floats) -> bool:
    """Say cheaply whether a search could succeed, from the extremes and the commonest holidays."""
    if np.count_nonzero(np.abs(errors) > UNUSUAL) >= 2:
        return True
    dates, easter, weekday = month_and_day(days), easter_offsets(days), weekdays(days)
    everywhere = (dates == 101) | (dates == 1225)
    widely = (dates == 501) | (easter == -2) | (easter == 1)
    american = (dates == 704) | ((weekday == 3) & (dates >= 1122) & (dates <= 1128))
    american |= (weekday == 0) & (
        ((dates >= 525) & (dates <= 531)) | ((dates > 900) & (dates < 908))
    )
    samples = (scores[everywhere | widely], scores[everywhere | american])
    return any(abs(sample.sum()) > 2 * np.sqrt(len(sample)) for sample in samples)


def choose_country(days: Ints, errors: Floats, span: int = 1) -> CountryChoice | None:
    """Choose from working days, and how far each is from the ordinary in standard deviations.

    With a `span` of 7, each of `days` is the first of a week.
    """
    recent = days > days[-1] - 365 * YEARS
    days, errors = days[recent], errors[recent]
    scores = normal_scores(errors)
    if not _may_have_holidays(days, errors, scores):
        return None
    first, last = years_of(days[[0, -1]])
    world = _world(int(first), int(last))
    # Row -1, which the days outside the sample get, has no evidence.
    row_of = np.full(days[-1] - days[0] + span + 2, -1)
    for later in range(span):
        row_of[days - days[0] + 1 + later] = np.arange(len(days))
    rows = row_of.take(world.days - days[0] + 1, mode="clip")
    if span > 1:
        rows[weekdays(world.days) >= 5] = -1

    gains = _gains(errors, scores)
    odds = np.array([_log_odds(world, each[rows]) for each in gains]) - np.log(2)
    shape, best = np.unravel_index(odds.argmax(), odds.shape)
    if odds[shape, best] < LIKELY_ENOUGH:
        return None
    codes, country, lower = all_codes(), int(world.parents[best]), bool(shape < len(gains) / 2)
    own = world.parents[world.places] == country
    depths = -errors[rows] if lower else errors[rows]
    place = _choose_subdivision(world, own & (rows >= 0), gains[shape][rows], depths, country)
    marked = scores[np.unique(rows[np.isin(world.places, (country, place)) & (rows >= 0)])]
    unusual = np.count_nonzero(marked < -EXTREME_TENTH if lower else marked > EXTREME_TENTH)
    close = np.unique(world.parents[odds[shape] > odds[shape, best] - CLOSE])
    rivals = tuple(codes[other] for other in close if other != country)
    return CountryChoice(codes[place], len(marked), int(unusual), lower, rivals)


def _gains(errors: Floats, scores: Floats) -> list[Floats]:
    """Return each day's log likelihood ratio of being a holiday, for each idea of one.

    Holidays are low, or else high. They are the wild days, or fill the extreme 3% of days, or
    are 1.3 deviations out. One in five is an ordinary day all the same.
    """
    from scipy.special import ndtr

    ratios = []
    for sign in (-1, 1):
        is_wild = sign * errors > UNUSUAL
        ratios += [
            is_wild / max(is_wild.mean(), 0.01),
            np.exp(-ndtr(-sign * scores) / 0.03) / 0.03,
            np.exp(1.3 * sign * scores - 1.3**2 / 2),
        ]
    return [np.append(np.log(0.2 + 0.8 * ratio), 0) for ratio in ratios]


def _log_odds(world: "_World", gains: Floats) -> Floats:
    """Return each calendar's log odds against none. One date alone cannot prove a country."""
    ratio = np.exp(np.minimum(np.bincount(world.holidays, gains), 50))
    by_holiday = np.log((0.15 + 0.85 * ratio) / (1 - world.odd_anyway + world.odd_anyway * ratio))
    own = np.bincount(world.holiday_places, by_holiday, len(world.parents))
    is_country = world.parents == np.arange(len(own))
    return own + np.where(is_country, 0, own[world.parents]) + world.log_prior


def _choose_subdivision(
    world: "_World", counted: NDArray[np.bool_], gains: Floats, depths: Floats, country: int
) -> int:
    """Return the subdivision whose further holidays are much like the national ones, if any."""
    places, gains, depths = world.places[counted], gains[counted], depths[counted]
    is_national = places == country
    usual = gains[is_national].mean() if is_national.any() else 0.0
    # Among days that are all as deep, such as closures, the order of the ranks means nothing.
    if is_national.any() and (deep := AS_MARKED * np.median(depths[is_national])) > UNUSUAL:
        gains = np.where(depths > deep, np.maximum(gains, usual + 1), gains)
    excess = gains - AS_MARKED * max(usual, 0)
    excess = np.where(world.is_odd_everywhere[counted], np.minimum(excess, 0), excess)
    odds = np.bincount(places, np.where(is_national, 0, excess), len(world.parents))
    family = np.flatnonzero(world.parents == country)
    return int(family[(odds + world.log_prior / 4)[family].argmax()])


@dataclass(frozen=True, eq=False)
class _World:
    """Every calendar over some years. A subdivision lists only the days that its country lacks."""

    parents: Ints
    log_prior: Floats
    places: Ints
    days: Ints
    is_odd_everywhere: NDArray[np.bool_]
    holidays: Ints
    """The same number for all the days of one name in one calendar."""
    holiday_places: Ints
    odd_anyway: Floats
    """The chance that a holiday's date stands out where it is no holiday."""


@lru_cache(maxsize=32)
def _world(first: int, last: int) -> _World:
    codes = all_codes()
    sizes, place_of = (
        Counter(code[:2] for code in codes),
        {code: at for at, code in enumerate(codes)},
    )
    parents = np.array([place_of[code[:2]] for code in codes])
    odds = np.array(
        [
            LIKELY.get(code[:2], 0.1) / (1 if len(code) == 2 else 2 * sizes[code[:2]])
            for code in codes
        ]
    )
    places, days, names = np.hstack([world_holidays(year) for year in range(first, last + 1)])
    since = days - first_days(np.array(12 * (first - 1970))) + 1
    is_holiday = np.zeros((len(codes), since.max(initial=0) + 1), bool)
    is_holiday[places, since] = True
    kept = (parents[places] == places) | ~is_holiday[parents[places], since]
    places, days, names, since = places[kept], days[kept], names[kept], since[kept]

    # The end of the year, and the Friday after a Thursday holiday, are quiet without a law.
    dates = month_and_day(days)
    is_odd = ((dates >= 1223) | (dates <= 103)) & (dates != 1225) & (dates != 101)
    is_odd |= (
        (weekdays(days) == 4) & is_holiday[parents[places], since - 1] & (parents[places] != places)
    )
    keys, holidays = np.unique(places * NAME_HASHES + names, return_inverse=True)
    mostly_odd = np.bincount(holidays, is_odd) > np.bincount(holidays) / 2
    return _World(
        parents,
        np.log(odds / odds.sum()),
        places,
        days,
        is_odd,
        holidays,
        keys // NAME_HASHES,
        np.where(mostly_odd, 0.5, 0.01),
    )
