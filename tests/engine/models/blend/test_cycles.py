import numpy as np
from scipy.signal import lfilter

import tsterm


def test_a_cycle_that_takes_two_ar_terms_is_followed():
    values = lfilter([1], [1, -1.8, 0.9], np.random.default_rng(0).normal(size=400))[200:]
    # The process' own recursion, with no more shocks.
    expected = list(values[-2:])
    for _ in range(10):
        expected.append(1.8 * expected[-1] - 0.9 * expected[-2])
    ahead = tsterm.analyze(values).forecast(10)["forecast"]
    assert np.abs(ahead - expected[2:]).max() < 0.4 * values.std()
