"""How rare a peak is, judged by the lesser peaks of the same series."""

import numpy as np

from tsterm.data.series import Floats

USUAL_RANK = 10
"""The tenth highest peak is taken as usual, so that nine incidents cannot hide each other."""
LOWER = 8
"""How far a peak stands above the one of this many times its rank tells how heavy the tail is."""
DEGREES = np.array([50, 20, 12, 8, 6, 5, 4, 3.5, 3.0])
"""Tails of Student's t, lightest first. One heavier than the last is made of incidents."""
SHORT, LONG, SHORT_DEGREES = 300, 1000, 8
"""A short series cannot show its tail, and holds totals of months or days rather than raw readings.
Its tail is taken to be no heavier than this, and the limit eases off up to a long series."""
COMMON = 0.8
"""What a series does for a fifth of its time is usual, in however few stretches."""
STRETCHES = 100
"""Peaks closer than this share of the series are one."""
HEAVIER, DOUBT = 1.25, 0.5
"""The tail's weight is a rough estimate, and is raised: by a factor, and by this over the rank."""


def rare_peaks(departures: Floats, floor: float, chance: float, length: int) -> list[int]:
    """Return the peaks above zero that noise would give with less than this chance in all.

    A run above zero counts once, so a series that wanders has few peaks and proves little.
    A peak no higher than `floor` is always usual. `length` is that of the series.
    """
    from scipy.special import stdtrit

    above = np.concatenate([[False], departures > 0, [False]])
    starts, stops = np.flatnonzero(np.diff(above)).reshape(-1, 2).T
    if not len(starts):
        return []
    heights = np.maximum.reduceat(departures, starts)
    rank = min(USUAL_RANK, max(len(heights) // 4, 3))
    ranked = np.append(np.sort(heights)[::-1], np.zeros(rank))
    draws = 2 * max(len(heights), 2 * rank)
    # Either estimate may come out light by chance, which would make noise look rare.
    heaviness = max(
        _heaviness(ranked[: len(heights)], each, floor) for each in (rank, 3 * USUAL_RANK)
    )
    heaviest = np.interp(length, (SHORT, LONG), (SHORT_DEGREES, DEGREES[-1]))
    degrees = max(1 / (HEAVIER * heaviness + DOUBT / rank), heaviest)
    usual = max(ranked[rank - 1], floor, np.quantile(np.abs(departures), COMMON))
    limit = usual * stdtrit(degrees, chance / draws) / stdtrit(degrees, rank / draws)
    return [
        int(start + departures[start:stop].argmax())
        for start, stop in zip(starts[heights > limit], stops[heights > limit], strict=True)
    ]


def _heaviness(ranked: Floats, rank: int, floor: float) -> float:
    """Return one over the degrees of freedom of the tail around a rank, highest first."""
    from scipy.special import stdtrit

    lower, draws = min(LOWER * rank, len(ranked) // 2), 2 * len(ranked)
    if lower < 2 * rank or ranked[lower - 1] <= floor / 2:
        return float(1 / DEGREES[-1]) if rank <= USUAL_RANK else 0.0
    ratios = stdtrit(DEGREES, rank / draws) / stdtrit(DEGREES, lower / draws)
    return float(np.interp(ranked[rank - 1] / ranked[lower - 1], ratios, 1 / DEGREES))


def stretch(length: int) -> int:
    return length // STRETCHES + 3


def usual_peak(sizes: Floats) -> float:
    """Return the height of the usual peak, counting only the highest of each stretch."""
    heights = np.maximum.reduceat(sizes, np.arange(0, len(sizes), stretch(len(sizes))))
    return float(np.sort(heights)[::-1][min(USUAL_RANK - 1, len(heights) // 4)])
