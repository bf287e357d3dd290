from dataclasses import replace

import numpy as np
import pytest
from statsmodels.tsa.arima_process import arma_acovf
from statsmodels.tsa.stattools import acovf

from tsterm.engine.simulation.sampler import Sampler, name_of
from tsterm.errors import ModelError
from tsterm.spec.process import Process


def draw(**settings):
    return Sampler(Process(**settings)).draw()


def test_a_seasonal_arma_has_its_theoretical_autocovariances():
    values = draw(ar=(0.6,), ma=(0.4,), sar=(0.5,), period=4, sigma=2, n=400_000)
    ar = np.convolve([1, -0.6], [1, 0, 0, 0, -0.5])
    assert acovf(values, nlag=8) == pytest.approx(arma_acovf(ar, [1, 0.4], 9, 4), abs=0.25)


@pytest.mark.parametrize("n", [200, 30_000])
def test_the_equation_holds_with_the_shocks_of_the_same_seed(n):
    y, shocks = draw(ar=(1.8, -0.9), intercept=70, n=n), draw(kind="noise", n=n)
    assert y[2:] == pytest.approx(70 + 1.8 * y[1:-1] - 0.9 * y[:-2] + shocks[2:])
    assert y.mean() == pytest.approx(700, abs=3)


def test_differencing_undoes_the_integration():
    changes = np.diff(draw(ma=(0.5,), diff=1, seasonal_diff=1, n=101))
    assert changes[12:] - changes[:-12] == pytest.approx(draw(ma=(0.5,), n=101)[13:])


def test_the_first_value_already_has_the_stationary_variance():
    sampler = Sampler(Process(ar=(0.95,), n=10))
    first = [sampler.draw(repeat)[0] for repeat in range(600)]
    assert np.var(first) == pytest.approx(1 / (1 - 0.95**2), rel=0.15)


def test_walks_and_waves():
    steps = np.diff(draw(kind="steps", up=0.7, n=20_000))
    assert set(steps) == {-1, 1}
    assert steps.mean() == pytest.approx(0.4, abs=0.02)
    noise, time = draw(kind="noise"), np.arange(1, 201)
    assert draw(kind="walk", drift=0.5, mean=9) == pytest.approx(9 + 0.5 * time + noise.cumsum())
    wave = 3 * np.sin(2 * np.pi * time / 20)
    assert draw(kind="sine", amplitude=3, period=20) == pytest.approx(wave + noise)


def test_only_the_seed_decides_the_draw():
    process = Process(ar=(0.5,))
    assert np.array_equal(Sampler(process).draw(), Sampler(process).draw())
    assert not np.allclose(Sampler(process).draw(), Sampler(replace(process, seed=7)).draw())


@pytest.mark.filterwarnings("error")
def test_an_explosion_is_refused():
    with pytest.raises(ModelError, match="explodes"):
        draw(ar=(3.0,), n=2000)


def test_names():
    assert name_of(Process()) == "white noise"
    assert name_of(Process(ar=(0.5,), ma=(0.1, 0.2))) == "ARMA(1,2)"
    assert name_of(Process("walk", drift=1)) == "random walk with drift"
    assert name_of(Process(sma=(0.5,), diff=1, period=4)) == "ARIMA(0,1,0)(0,0,1)[4]"
