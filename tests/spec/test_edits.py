from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsterm.errors import UsageError
from tsterm.spec import edits
from tsterm.spec.arguments import from_words, to_words
from tsterm.spec.edits import Shown
from tsterm.spec.spec import Spec


def apply(edit, spec, **seen):
    return edit(spec, Shown(seen.pop("settled", spec), **seen))


def test_a_key_fixes_an_automatic_model_with_its_terms():
    chosen = Spec.of(order=(2, 1, 0), constant=True, fourier=((7.0, 2),), outliers=True)
    edited = apply(edits.step_order("q", +1), Spec.of(diff=1), settled=chosen)
    assert edited == chosen.varied(order=(2, 1, 1))


def test_automatic_logs_outlast_an_order_by_key_or_typed():
    seen = Shown(Spec.of(order=(0, 1, 1)), transformed=True)
    assert edits.step_order("p", +1)(Spec(), seen).model.log
    assert edits.typed(Spec(), seen, Spec.of(order=(1, 1, 0))).model.log


def test_a_mean_does_not_become_a_drift_on_differencing():
    spec = Spec.of(order=(1, 0, 0), constant=True)
    assert apply(edits.step_order("d", +1), spec) == Spec.of(order=(1, 1, 0))


@pytest.mark.parametrize(("d", "constant"), [(0, False), (1, True)])
def test_the_constant_toggles_from_its_default(d, constant):
    assert apply(edits.toggle_constant, Spec.of(order=(0, d, 0))).model.constant is constant


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (edits.step_order("p", -1), "already 0"),
        (edits.step_order("d", +1), "2 differences"),
        (edits.toggle_constant, "no mean or drift"),
        (edits.toggle_difference(seasonal=True), "no season"),
        (edits.step_horizon(-1), "already one"),
    ],
)
def test_refusals_say_why(edit, reason):
    with pytest.raises(UsageError, match=reason):
        apply(edit, Spec.of(order=(0, 2, 0)), horizon=1)


def test_auto_forgets_the_order_but_not_the_transform_or_a_refusal_of_outliers():
    spec = Spec.of(log=True, order=(1, 1, 1), seasonal=(0, 1, 0), constant=False, outliers=False)
    assert apply(edits.choose_automatically, spec) == Spec.of(log=True, outliers=False)


@given(st.integers(1, 500), st.sampled_from([1, 4, 12, 288]))
def test_a_shorter_horizon_undoes_a_longer_one(horizon, period):
    longer = apply(edits.step_horizon(+1), Spec(), horizon=horizon, period=period).forecast.horizon
    assert longer > horizon
    assert (
        apply(edits.step_horizon(-1), Spec(), horizon=longer, period=period).forecast.horizon
        == horizon
    )


EDITS = [
    *(edits.step_order(letter, by) for letter in "pdq" for by in (+1, -1)),
    *map(edits.toggle_difference, (False, True)),
    *(edits.toggle_log, edits.toggle_constant, edits.toggle_outliers, edits.choose_automatically),
    *(edits.step_horizon(+1), edits.step_lags(+1), edits.adopt(3, 2)),
]


@given(st.lists(st.tuples(st.sampled_from(EDITS), st.booleans(), st.integers(1, 15)), max_size=20))
def test_every_edited_spec_can_be_reopened_from_its_command_line(steps):
    spec = Spec.of(box_cox=0.5, diff=1)
    for edit, seasonal_keys, times in steps:
        for _ in range(times):
            seen = {
                "horizon": spec.forecast.horizon or 24,
                "lags": spec.identify.lags or 24,
                "period": 1000,
            }
            with suppress(UsageError):
                spec = apply(edit, spec, seasonal_keys=seasonal_keys, **seen)
        assert from_words(to_words(spec)) == spec
