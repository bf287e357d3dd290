import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.cache import ENTRY_BYTES, UNWEIGHED, Cache
from tsterm.errors import Cancelled
from tsterm.sources.registry import load
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import Spec


def test_the_least_recently_used_goes_first():
    cache, n = Cache(budget=7 * ENTRY_BYTES), ENTRY_BYTES // 4
    for size in range(UNWEIGHED):
        cache.get(np.ones, size)
    for size in (n, n + 1, n, n + 2):
        cache.get(np.zeros, size)
    assert [cache.holds(np.zeros, size) for size in (n, n + 1, n + 2)] == [True, False, True]


def test_threads_share_one_computation():
    cache, started = Cache(), threading.Barrier(4)

    def ask(_):
        started.wait()
        return cache.get(np.ones, 10**6)

    with ThreadPoolExecutor(4) as pool:
        assert len({id(result) for result in list(pool.map(ask, range(4)))}) == 1


def test_a_cancelled_step_is_tried_again():
    answers = iter([None, 7])

    def compute():
        if (answer := next(answers)) is None:
            raise Cancelled
        return answer

    cache = Cache()
    with pytest.raises(Cancelled):
        cache.get(compute)
    assert cache.get(compute) == 7


def test_a_new_horizon_costs_no_refit_and_a_settled_spec_gives_the_same_model():
    analysis = Analysis(load(DataSpec("sample:air")), Spec.of(log=True))
    model = modelling.arima(analysis)
    assert modelling.arima(analysis.varied(horizon=5, levels=(90,))) is model
    assert (
        modelling.arima(Analysis(analysis.series, modelling.settled(analysis))).fit.loglik
        == model.fit.loglik
    )


def test_fixing_the_automatic_order_keeps_its_fits():
    analysis = Analysis(load(DataSpec("sample:air")), Spec.of(log=True))
    given = replace(analysis, spec=modelling.settled(analysis))
    assert modelling.fit_cache(given)[0] is modelling.fit_cache(analysis)[0]
