import math

import pytest

from tsterm.engine.progress import Progress
from tsterm.engine.simulation.experiment import Experiment, estimate
from tsterm.errors import ModelError
from tsterm.spec.process import Process


def run(process, draws):
    design = Experiment(process)
    return design.outcome([design.replicate(repeat, Progress()) for repeat in range(draws)])


def test_a_persistent_process_defeats_the_naive_and_newey_west_intervals():
    means = run(Process(ar=(0.96,), n=100), 500).means
    assert means["naive"] == pytest.approx(0.2, abs=0.06)
    assert means["newey_west"] == pytest.approx(0.4, abs=0.07)
    assert means["model"] > 0.65


def test_ar_1_estimates_follow_the_theory():
    outcome = run(Process(ar=(0.5,), mean=10, n=300), 400)
    assert outcome.estimates.mean(axis=0) == pytest.approx([0.5 - 2.5 / 300, 10], abs=0.015)
    assert outcome.estimates[:, 0].std() == pytest.approx(math.sqrt(0.75 / 300), rel=0.12)
    assert outcome.coverage == pytest.approx([0.95, 0.95], abs=0.035)
    assert 0.5 < outcome.orders["aic"][0] < 0.8 < outcome.orders["bic"][0]
    assert outcome.orders["aic"][1] > outcome.orders["bic"][1]
    assert sum(outcome.orders["aic"]) == pytest.approx(1)


def test_the_first_replicate_is_the_draw_on_screen():
    process = Process(ar=(0.7,), ma=(0.3,), seed=5)
    first = Experiment(process).replicate(0, Progress())
    assert first.estimates == pytest.approx(estimate(process).estimates)


def test_a_moving_mean_has_no_interval():
    assert run(Process("sine"), 10).means == {}


def test_long_series_are_refused():
    with pytest.raises(ModelError, match="up to 10,000"):
        Experiment(Process(n=1_000_000))
