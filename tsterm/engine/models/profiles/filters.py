"""Running summaries. Each uses no later value, and holds its last result across a gap (NaN)."""

import numpy as np
from numpy.typing import NDArray

from tsterm.data.series import Floats
from tsterm.engine.compiled import entry_point

Steps = NDArray[np.int64]

SCALE_SPAN = 8.0
"""The number of recent errors by which a robust mean judges the next."""
MOST_PARTIAL = 0.9999
"""Short of 1, so that even the autoregression of an exact pattern dies away."""


def lagged(values: Floats, steps: int) -> Floats:
    """Return the value so many steps before each."""
    result = np.full(len(values), np.nan)
    result[steps:] = values[: max(len(values) - steps, 0)]
    return result


@entry_point
def running_mean(values: Floats, stride: int, span: float, limit: float) -> Floats:
    """Return an exponential mean of every `stride`-th value, which starts as a plain mean.

    An error counts for at most `limit` times the usual error, as in Huber's estimator. The usual
    error grows while errors stay large, so a lasting shift is followed. A limit of 0 means none.
    """
    result = np.empty(len(values))
    means, usual, counts = np.empty(stride), np.empty(stride), np.empty(stride)
    for phase in range(stride):
        means[phase], usual[phase], counts[phase] = np.nan, 0.0, 0.0
    phase = 0
    for i in range(len(values)):
        if not np.isnan(values[i]):
            counts[phase] += 1
            count, error = counts[phase], values[i] - means[phase]
            if count == 1:
                means[phase] = values[i]
            elif count == 2 or limit == 0:
                means[phase] += error / min(count, span)
                usual[phase] = abs(error)
            elif count == 3:
                # The first two lie half their distance from their mean. Take the median of three.
                half = usual[phase] / 2
                means[phase] += min(max(error, -half), half)
                usual[phase] = min(abs(error), usual[phase])
            else:
                most = limit * usual[phase]
                means[phase] += min(max(error, -most), most) / min(count, span)
                size = min(abs(error), 3 * usual[phase] + abs(error) / 20)
                usual[phase] += (size - usual[phase]) / min(count, SCALE_SPAN)
        result[i] = means[phase]
        phase = phase + 1 if phase + 1 < stride else 0
    return result


@entry_point
def running_median(values: Floats, stride: int, count: int) -> Floats:
    """Return the median of the latest `count` values, taking every `stride`-th."""
    result, ranked, window = np.empty(len(values)), np.empty(count), np.empty(count)
    for phase in range(stride):
        seen, median = 0, np.nan
        for i in range(phase, len(values), stride):
            value = values[i]
            if not np.isnan(value):
                place = seen
                if seen >= count:
                    place = 0
                    while ranked[place] != window[seen % count]:
                        place += 1
                    while place < count - 1 and ranked[place + 1] < value:
                        ranked[place] = ranked[place + 1]
                        place += 1
                while place > 0 and ranked[place - 1] > value:
                    ranked[place] = ranked[place - 1]
                    place -= 1
                ranked[place] = window[seen % count] = value
                seen += 1
                held = min(seen, count)
                median = (ranked[(held - 1) // 2] + ranked[held // 2]) / 2
            result[i] = median
    return result


@entry_point
def moving_average(values: Floats, width: int) -> Floats:
    """Return the mean of the values in the latest `width` steps."""
    result = np.empty(len(values))
    total, count, mean = 0.0, 0, np.nan
    for i in range(len(values)):
        if not np.isnan(values[i]):
            total, count = total + values[i], count + 1
        if i >= width and not np.isnan(values[i - width]):
            total, count = total - values[i - width], count - 1
        if count:
            mean = total / count
        result[i] = mean
    return result


@entry_point
def kindred_means(values: Floats, likeness: Floats, span: float, limit: float) -> Floats:
    """Return robust means for the same time of day on each day of the week, from days alike.

    `likeness[p, k]` is what a value at phase p of the week counts towards the mean for k days
    later. Row i of the result has those means as they stand after value i.
    """
    week, days = likeness.shape
    day = week // days
    result = np.empty((len(values), days))
    means, weights, usual, counts = np.empty(week), np.empty(week), np.empty(week), np.empty(week)
    for phase in range(week):
        means[phase], weights[phase], usual[phase], counts[phase] = np.nan, 0.0, 0.0, 0.0
    for i in range(len(values)):
        value, phase, hour, trust = values[i], i % week, i % day, 1.0
        if weights[phase] > 0.5 and not np.isnan(value):
            error = abs(value - means[phase])
            counts[hour] += 1
            if counts[hour] > 2 and error > limit * usual[hour]:
                trust = max(limit * usual[hour] / error, 0.02)
            usual[hour] += (error - usual[hour]) / min(counts[hour], SCALE_SPAN)
        other = phase
        for k in range(days):
            if not np.isnan(value):
                weight = likeness[phase, k] * trust
                mean = means[other] if weights[other] else value
                weights[other] = weights[other] * (1 - 1 / span) + weight
                means[other] = mean + (value - mean) * weight / weights[other]
            result[i, k] = means[other]
            other = other + day if other + day < week else other + day - week
    return result


@entry_point
def burg(values: Floats, weights: Floats, order: int) -> tuple[Floats, Floats]:
    """Return an autoregression's coefficients and partial autocorrelations, by Burg's method.

    This alone uses all the values, which may have no gaps. Each error counts by its weight.
    """
    forward, backward = values.copy(), values.copy()
    coefficients, earlier, partials = np.empty(order), np.empty(order), np.empty(order)
    for lag in range(order):
        cross, squares = 0.0, 1e-12
        for i in range(lag + 1, len(values)):
            cross += 2 * weights[i] * forward[i] * backward[i - 1]
            squares += weights[i] * (forward[i] ** 2 + backward[i - 1] ** 2)
        partial = cross / squares * MOST_PARTIAL
        for i in range(len(values) - 1, lag, -1):
            backward[i] = backward[i - 1] - partial * forward[i]
            forward[i] -= partial * backward[i - 1]
        for k in range(lag):
            earlier[k] = coefficients[k]
        for k in range(lag):
            coefficients[k] = earlier[k] - partial * earlier[lag - 1 - k]
        coefficients[lag] = partials[lag] = partial
    return coefficients, partials


@entry_point
def lag_weights(coefficients: Floats, steps: int) -> Floats:
    """Return an autoregression's weights on the latest values, a row for each step ahead."""
    order = len(coefficients)
    rows = np.empty((steps, order))
    for step in range(steps):
        for lag in range(order):
            if step == 0:
                rows[step, lag] = coefficients[lag]
            else:
                carried = rows[step - 1, lag + 1] if lag + 1 < order else 0.0
                rows[step, lag] = rows[step - 1, 0] * coefficients[lag] + carried
    return rows


@entry_point
def autoregress(values: Floats, rows: Floats, origins: Steps, leads: Steps) -> Floats:
    """Apply those weights to values without gaps. Beyond the last row the forecast is 0."""
    result = np.empty(len(origins))
    for i in range(len(origins)):
        total = 0.0
        if leads[i] <= len(rows):
            for lag in range(min(rows.shape[1], origins[i] + 1)):
                total += rows[leads[i] - 1, lag] * values[origins[i] - lag]
        result[i] = total
    return result
