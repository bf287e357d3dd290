"""The cycles and components of an Analysis, on its transformed scale."""

import numpy as np

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.models.terms.fourier import choose_harmonics
from tsterm.engine.models.transform import Transform
from tsterm.engine.progress import Progress
from tsterm.engine.stats.decomposition import Components, decompose
from tsterm.engine.stats.spectrum import Spectrum, periodogram

RECENT = 25_000
"""The dashboard decomposes only so many values, the latest, because STL holds up every thread."""


def spectrum(analysis: Analysis) -> Spectrum:
    return analysis.step(periodogram, _transformed(analysis))


def periods(analysis: Analysis) -> tuple[int, ...]:
    """Return the chosen period; else that of the dates or the data, and other clear cycles."""
    series, period = analysis.series, modelling.period(analysis)
    calendar = series.calendar
    cycles: list[float] = [period]
    if analysis.spec.model.period is None and series.times is not None:
        waves = analysis.step(choose_harmonics, _transformed(analysis), calendar.cycles, period)
        cycles += [cycle for cycle, _ in waves]
    elif analysis.spec.model.period is None and period > 1:
        turns = [peak.period / period for peak in spectrum(analysis).peaks if peak.sharp]
        cycles += [period * round(k) for k in turns if k > 1.5 and abs(k - round(k)) < 0.1][:1]
    return tuple(sorted({round(cycle) for cycle in cycles} - {1}))


def components(analysis: Analysis, whole: bool = False) -> Components:
    """Decompose the latest values, or the whole series, by the periods that fit in twice."""
    values = _transformed(analysis)
    count = len(values) if whole else min(len(values), RECENT)
    present = np.count_nonzero(~np.isnan(values[-count:]))
    fitting = tuple(period for period in periods(analysis) if 2 * period < present)
    return analysis.step(_latest, values, count, fitting, analysis.progress)


def _transformed(analysis: Analysis) -> Floats:
    return analysis.step(Transform.apply, modelling.transform(analysis), analysis.series.values)


def _latest(values: Floats, count: int, periods: tuple[int, ...], progress: Progress) -> Components:
    return decompose(values[-count:], periods, progress)
