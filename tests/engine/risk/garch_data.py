"""GARCH noise from its defining recursion, for tests that need to know the truth."""

import numpy as np

TYPICAL = {"omega": 0.03, "alpha1": 0.14, "beta1": 0.84}


def garch_noise(n, truth=TYPICAL, seed=0):
    """Return the noise and its conditional standard deviation."""
    rng, nu = np.random.default_rng(seed), truth.get("nu")
    draws = rng.standard_t(nu, n) * np.sqrt(1 - 2 / nu) if nu else rng.standard_normal(n)
    sigma, variance = np.empty(n), 1.0
    for t, draw in enumerate(draws):
        sigma[t] = variance**0.5
        weight = truth["alpha1"] + truth.get("gamma1", 0) * (draw < 0)
        variance = truth["omega"] + (weight * draw**2 + truth.get("beta1", 0)) * variance
    return draws * sigma, sigma
