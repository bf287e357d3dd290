"""How often advice finds fault with a model that is right, and how often with one that is wrong.

Run `python tests/benchmarks/false_alarms.py [DRAWS]`. The seeds are fixed.
"""

import sys
from collections import Counter

import numpy as np
from scipy.signal import lfilter

from tsterm.analysis import diagnosis
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.spec.arguments import from_words
from tsterm.views.diagnose.advice import advice, residual_verdict

BURN = 300
AIRLINE = np.convolve([1, -0.4], [1, *[0] * 11, -0.6])
SEASON = [1, *[0] * 11, -1]


def normal(rng, n):
    return rng.standard_normal(n)


def fat(rng, n):
    return rng.standard_t(4, n)


def clustered(rng, n):
    """GARCH(1,1) with alpha 0.11, beta 0.88 and t(7) shocks, like a stock index's returns."""
    shocks, variance = rng.standard_t(7, n) * (5 / 7) ** 0.5, 1.0
    for t in range(n):
        shocks[t] *= variance**0.5
        variance = 0.01 + 0.11 * shocks[t] ** 2 + 0.88 * variance
    return shocks


def arma(n, ar=(1,), ma=(1,), shocks=normal):
    return lambda rng: lfilter(ma, ar, shocks(rng, n + BURN))[BURN:]


def summed(draw, by=(1, -1)):
    return lambda rng: lfilter([1], by, draw(rng))


def positive(draw):
    """Lift a series until it is just positive, which tempts the advice to take logs."""

    def lifted(rng):
        values = draw(rng)
        return values - values.min() + 0.3 * np.ptp(values)

    return lifted


def growing(rng):
    return np.exp(np.cumsum(0.012 + 0.03 * rng.standard_normal(144)))


def gappy(draw):
    def with_gaps(rng):
        values = draw(rng)
        values[1:-1][rng.random(len(values) - 2) < 0.2] = np.nan
        return values

    return with_gaps


airline = summed(summed(arma(144, ma=AIRLINE)), SEASON)
seasonal_ar = arma(144, ar=[1, *[0] * 11, -0.5])

# Each row: its name, a draw, the model's options, and the advice that is true of it.
RIGHT = [
    ("white noise, 100", positive(arma(100)), "--order 0,0,0 --period 12", ""),
    ("t(4) noise, 500", arma(500, shocks=fat), "--order 0,0,0", ""),
    ("AR(1) 0.5, 40", positive(arma(40, [1, -0.5])), "--order 1,0,0", ""),
    ("AR(1) 0.9, 100", positive(arma(100, [1, -0.9])), "--order 1,0,0", ""),
    ("AR(1) 0.7 with gaps, 200", gappy(arma(200, [1, -0.7])), "--order 1,0,0", ""),
    ("AR(2) cycle, 200", positive(arma(200, [1, -1.8, 0.9])), "--order 2,0,0", ""),
    ("ARMA(1,1), 300", arma(300, [1, -0.7], [1, 0.4]), "--order 1,0,1 --period 4", ""),
    ("random walk, 200", positive(summed(arma(200))), "--order 0,1,0", ""),
    ("IMA(1,1) -0.8, 100", summed(arma(100, ma=[1, -0.8])), "--order 0,1,1", ""),
    ("airline, 144", positive(airline), "--order 0,1,1 --seasonal 0,1,1 --period 12", "negative"),
    ("GARCH returns, 2,500", arma(2500, shocks=clustered), "--order 0,0,0", "volatility"),
    ("GARCH walk, 1,000", summed(arma(1000, shocks=clustered)), "--order 0,1,0", "volatility"),
]
WRONG = [
    ("growth without logs", growing, "--order 0,1,0 --constant", "log"),
    ("random walk as noise", summed(arma(200)), "--order 0,0,0", "difference"),
    ("random walk as AR(1)", summed(arma(200)), "--order 1,0,0", "difference"),
    ("noise as a random walk", arma(200), "--order 0,1,0", "undo difference"),
    ("noise as IMA(1,1)", arma(200), "--order 0,1,1", "undo difference"),
    ("seasonal AR as noise", seasonal_ar, "--order 0,0,0 --period 12", "season"),
    ("airline less its SMA", airline, "--order 0,1,1 --seasonal 0,1,0 --period 12", "season"),
    ("AR(1) 0.4 as noise", arma(200, [1, -0.4]), "--order 0,0,0", "correlation"),
    ("GARCH returns", arma(1000, shocks=clustered), "--order 0,0,0", "volatility"),
]


def analyses(draw, options, draws):
    spec = from_words(["--period", "1", *options.split()])
    return (Analysis(Series(draw(np.random.default_rng(seed))), spec) for seed in range(draws))


def alarms(analysis):
    return {piece.kind for piece in advice(analysis) if piece.alarm}


def false_alarms(draws):
    print(f"{'Right model':26} advice  status ✗  false alarms by kind")
    for name, draw, options, true in RIGHT:
        kinds, anything, crosses = Counter(), 0, 0
        for analysis in analyses(draw, options, draws):
            false = alarms(analysis) - {true}
            kinds.update(false)
            anything += bool(false)
            crosses += residual_verdict(analysis).brief.tone == "bad"
        print(f"{name:26} {anything / draws:6.1%} {crosses / draws:9.1%}  {dict(kinds)}")


def detections(draws):
    print(f"\n{'Wrong model':26}  found")
    for name, draw, options, true in WRONG:
        found = sum(true in alarms(analysis) for analysis in analyses(draw, options, draws))
        print(f"{name:26} {found / draws:6.1%}  {true}")


def limits_on_returns(draws):
    rates = []
    for analysis in analyses(arma(2500, shocks=clustered), "--order 0,0,0", draws):
        sample = diagnosis.correlogram(analysis, diagnosis.varying(analysis))
        sizes, white = np.abs(sample.acf[1:]), diagnosis.whiteness(analysis)
        bars = np.mean(sizes > 1.96 / 50), np.mean(sizes > sample.limit[1:])
        rates.append([*bars, white.plain.p_value < 0.05, white.robust.p_value < 0.05])
    print("\nGARCH returns, where 5% is right")
    print(
        "bars beyond the limits: plain {:.1%}, robust {:.1%}\n"
        "Ljung-Box rejects:      plain {:.1%}, robust {:.1%}".format(*np.mean(rates, axis=0))
    )


if __name__ == "__main__":
    for report in (false_alarms, detections, limits_on_returns):
        report(int(sys.argv[1]) if sys.argv[1:] else 500)
