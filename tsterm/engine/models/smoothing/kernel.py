"""The filter that runs many damped-trend smoothing models side by side."""

import math

from tsterm.data.series import Floats
from tsterm.engine.compiled import entry_point

TOO_LARGE = 1e100
"""A running product is folded into its logarithm at this size, long before it can overflow."""


@entry_point
def run_filter(values: Floats, models: Floats, work: Floats, kept: Floats) -> None:
    """Filter the values with every model, and keep the results of the last steps.

    `models` has the rows alpha, beta, phi and the prior variance of the slope, and a column a
    model. `work` is eight such rows of zeros. `kept[:, step, model]` receives the level, the slope
    and the log-likelihood so far, for errors with a Laplace distribution of unknown size.

    The first value is present and sets the level. From there a Kalman filter carries the doubt
    about the state, in units of the error variance, so the starting state needs no estimate and a
    gap needs no filling. Its gains settle at alpha and beta.
    """
    alpha, beta, phi = models[0], models[1], models[2]
    level, slope, var_level, covariance, var_slope = work[0], work[1], work[2], work[3], work[4]
    total_error, product, folded = work[5], work[6], work[7]
    for m in range(len(alpha)):
        level[m] = values[0]
        var_level[m] = (1 - alpha[m]) * (1 - alpha[m])
        covariance[m] = (alpha[m] - 1) * beta[m]
        var_slope[m] = models[3, m] + beta[m] * beta[m]
        product[m] = 1.0

    count, first_kept = 0, len(values) - kept.shape[1]
    for t in range(len(values)):
        if t > 0:
            seen = 0.0 if math.isnan(values[t]) else 1.0
            value = values[t] if seen else 0.0
            count += int(seen)
            for m in range(len(alpha)):
                a, b, p = alpha[m], beta[m], phi[m]
                doubt = var_level[m] + p * (2 * covariance[m] + p * var_slope[m])
                shared = p * (covariance[m] + p * var_slope[m])
                variance = 1 + doubt
                level_gain = seen * (doubt + a) / variance
                slope_gain = seen * (shared + b) / variance
                expected = level[m] + p * slope[m]
                error = seen * (value - expected)
                level[m] = expected + level_gain * error
                slope[m] = p * slope[m] + slope_gain * error
                var_level[m] = doubt + a * a - level_gain * level_gain * variance
                covariance[m] = shared + a * b - level_gain * slope_gain * variance
                var_slope[m] = p * p * var_slope[m] + b * b - slope_gain * slope_gain * variance
                total_error[m] += abs(error) / math.sqrt(variance)
                product[m] *= 1 + seen * doubt
            for m in range(len(alpha)):
                if product[m] > TOO_LARGE:
                    folded[m] += math.log(product[m])
                    product[m] = 1.0
        if t >= first_kept:
            for m in range(len(alpha)):
                fit = -count * math.log(total_error[m] + 1 / TOO_LARGE)
                kept[0, t - first_kept, m] = level[m]
                kept[1, t - first_kept, m] = slope[m]
                kept[2, t - first_kept, m] = fit - (folded[m] + math.log(product[m])) / 2
