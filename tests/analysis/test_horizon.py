import numpy as np
import pandas as pd
import pytest

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.sources.memory import from_data
from tsterm.spec.arguments import from_keywords


@pytest.mark.parametrize(
    ("step", "count", "horizon"), [("ms", 90, 10), ("MS", 9, 10), ("MS", 20, 12), ("MS", 25, 24)]
)
def test_the_default_horizon_has_no_more_seasons_than_the_data(step, count, horizon):
    values = np.random.default_rng(0).normal(size=count)
    spec = from_keywords({})
    series = from_data(
        pd.Series(values, pd.date_range("2020", periods=count, freq=step)), spec.data
    )
    assert modelling.horizon(Analysis(series, spec)) == horizon
