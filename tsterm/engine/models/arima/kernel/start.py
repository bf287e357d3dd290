"""From parameters to the filter's state before the first observation.

Polynomials are held without their leading 1, as c in 1 - c[0] B - c[1] B² - ...
"""

from tsterm.engine.models.arima.kernel.lanes import (
    Lanes,
    Rows,
    compiled,
    first,
    sin,
    skip,
    spread,
    total,
)
from tsterm.engine.models.arima.kernel.layout import LOG_DET, RANK, SETTLED, VARIANCE, Filter, Sizes
from tsterm.engine.models.arima.polynomials import REACH


@compiled
def _levinson(c: Rows, degree: int, partial: Lanes, scale: Lanes) -> None:
    """Set c[j] to scale * (c[j] - partial * c[degree - 1 - j]): Durbin-Levinson, up or down."""
    for low in range((degree + 1) >> 1):
        high = degree - 1 - low
        c[low], c[high] = (
            (c[low] - partial * c[high]) * scale,
            (c[high] - partial * c[low]) * scale,
        )


@compiled
def _polynomial(
    parameters: Rows, plain: int, seasonal: int, at: int, period: int, angles: bool, out: Rows
) -> None:
    """Multiply a plain and a seasonal polynomial into `out`, which starts as zeros.

    Their parameters start at 0 and `at`. An angle is the arcsine of a partial autocorrelation,
    so any angles give roots outside the unit circle (Barndorff-Nielsen and Schou, 1973).
    """
    a, b = parameters, skip(parameters, at)
    for i in range(plain + seasonal if angles else 0):
        c, degree = (a, i) if i < plain else (b, i - plain)
        c[degree] = sin(c[degree]) * REACH
        _levinson(c, degree, c[degree], spread(1.0))
    for i in range(plain):
        out[i] = a[i]
    for j in range(seasonal):
        lag = (j + 1) * period
        out[lag - 1] += b[j]
        for i in range(plain):
            out[lag + i] -= b[j] * a[i]


@compiled
def _ar_autocovariances(ar: Rows, degree: int, last: int, c: Rows, out: Rows) -> bool:
    """Write those of a pure AR process at lags 0 to `last`; say whether it is stationary.

    Stepping down gives the partial autocorrelations, and stepping up again the covariances.
    """
    variance = spread(1.0)
    for j in range(degree):
        c[j] = ar[j]
    for j in range(degree):
        top = degree - 1 - j
        growth = 1.0 / (1.0 - c[top] * c[top])
        if not first(growth) > 0.0:
            return False
        variance *= growth
        if total(c[top] * c[top]) > 0.0:
            _levinson(c, top, 0.0 - c[top], growth)
    out[0] = variance
    for j in range(last):
        covariance = spread(0.0)
        for i in range(j if j < degree else degree):
            covariance += c[i] * out[j - i]
        if j < degree:
            covariance += c[j] * variance
            variance *= 1.0 - c[j] * c[j]
            _levinson(c, j, c[j], spread(1.0))
        out[j + 1] = covariance
    return True


@compiled
def _convolve(c: Rows, degree: int, source: Rows, direction: int, count: int, out: Rows) -> None:
    """Set out[h] = source[h] - Σ c[j-1] source[|h + direction j|], skipping zeros of c."""
    for h in range(count):
        out[h] = source[h]
    for j in range(degree):
        weight = c[j]
        if total(weight * weight) > 0.0:
            for h in range(count):
                lag = h + direction * (j + 1)
                out[h] -= weight * source[lag if lag > 0 else -lag]


@compiled
def start(f: Filter, sizes: Sizes, angles: bool) -> bool:
    """Start the filter from `f.parameters`, and say whether the model is stationary.

    With γ the autocovariances at unit innovation variance, for i from 1:
    F = γ(0), k[i] = (γ(i) - Σ_{j≤i} φ[j] γ(i-j)) / F and W[i] = F (k[i] + φ[i]).
    """
    p, q, P, Q, period, _, width, span, _, _, _ = sizes
    ma, gamma, mixed = f.spare, skip(f.spare, span + 1), skip(f.spare, 3 * (span + 1))
    for i in range(span + 1):
        f.ar[i] = f.gain[i] = f.change[i] = f.state[i] = ma[i] = spread(0.0)
    ar_degree, ma_degree = p + period * P, q + period * Q
    _polynomial(f.parameters, p, P, p + q, period, angles, f.ar)
    _polynomial(skip(f.parameters, p), q, Q, q + P, period, angles, ma)
    if not _ar_autocovariances(f.ar, ar_degree, width + ma_degree, mixed, gamma):
        return False
    for direction in range(-1, 2, 2):
        count = width + 1 + (ma_degree if direction < 0 else 0)
        _convolve(ma, ma_degree, gamma, direction, count, mixed)
        gamma, mixed = mixed, gamma
    for i in range(width):
        f.change[i] = gamma[i + 1]
    for j in range(ar_degree):
        if total(f.ar[j] * f.ar[j]) > 0.0:
            for i in range(j + 1, width):
                f.change[i] -= f.ar[j] * gamma[i - j]
    precision = 1.0 / gamma[0]
    for i in range(width):
        f.gain[i] = f.change[i] * precision - f.ar[i]
    f.scalars[VARIANCE] = gamma[0]
    f.scalars[LOG_DET] = f.scalars[RANK] = f.scalars[SETTLED] = spread(0.0)
    return True
