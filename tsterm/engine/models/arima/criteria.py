"""Information criteria."""

import math
from typing import Literal

Criterion = Literal["aicc", "aic", "bic"]
LABELS: dict[Criterion, str] = {"aic": "AIC", "aicc": "AICc", "bic": "BIC"}


def criterion(kind: Criterion, loglik: float, n_params: int, n_obs: int) -> float:
    """Return Akaike's, its small-sample form (Hurvich and Tsai, 1989), or Schwarz's.

    `n_params` counts the variance; `n_obs` is the length after differencing.
    """
    if kind == "bic":
        return -2 * loglik + n_params * math.log(n_obs)
    if kind == "aic":
        return -2 * loglik + 2 * n_params
    spare = n_obs - n_params - 1
    return -2 * loglik + 2 * n_params * n_obs / spare if spare > 0 else math.inf
