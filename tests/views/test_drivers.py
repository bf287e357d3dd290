from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import tsterm
from tests.engine.models.terms.making import noisy, with_holidays
from tests.views.parts import layer_named, layers_of, words_of
from tsterm.analysis import cross_validation, modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.backtest import backtest
from tsterm.sources.memory import from_data
from tsterm.spec import arguments
from tsterm.spec.edits import Shown, step_order
from tsterm.views.catalog import section
from tsterm.views.drivers.words import status_terms
from tsterm.views.shapes import Chart, Shade, Table


def shop():
    """Promotions add 30% and French holidays halve the day. The last week is still to come."""
    sales = with_holidays(noisy("normal", 507, end="2019-11-14", size=0.03), "FR", 0.5)
    promo = 1.0 * (np.random.default_rng(0).random(507) < 0.3)
    promo[-7:] = 0
    frame = pd.DataFrame({"sales": sales * 1.3**promo, "promo": promo})
    frame.iloc[-7:, 0] = np.nan
    return frame


def analyse(data, **options):
    spec = arguments.from_keywords(options)
    return Analysis(from_data(data, spec.data), spec)


def after(analysis, edit):
    return replace(analysis, spec=edit(analysis.spec, Shown(analysis.spec)))


SMALL = {"regressors": "promo", "max_p": 1, "max_q": 0}
SHOP = analyse(shop(), **SMALL)


@pytest.mark.parametrize("model", ["blend", "arima"])
def test_effects_are_listed_in_the_users_units_and_the_parts_add_up(model):
    result = tsterm.analyze(shop(), model=model, log=True, **SMALL).drivers()
    listed, parts = result.drivers.set_index("name"), result.parts
    assert result.holidays == "FR"
    promo, armistice = listed.loc["promo"], listed.loc["Armistice Day"]
    assert (promo.share, armistice.share) == pytest.approx((0.3, -0.5), abs=0.04)
    assert promo.lo95 < promo.effect < promo.hi95
    assert promo.effect == pytest.approx(0.3 * parts.level.mean(), rel=0.15)
    assert pd.Timestamp(armistice.time) == pd.Timestamp("2019-11-11")
    whole = parts.level + parts.season + parts.calendar + parts.promo
    assert whole.to_numpy() == pytest.approx(parts.forecast.to_numpy())
    assert parts.calendar.argmin() == 3


def test_an_outlier_is_listed_with_its_size_and_can_be_left_out():
    values = 100 + np.random.default_rng(0).normal(size=60) + 50 * (np.arange(60) == 20)
    analysis = analyse(values, log=True, max_p=0, max_q=0)
    pane = section("effects.table", analysis)
    ((name, _, time, _, effect, lower, upper, _),) = pane.table.rows
    assert (name, time, effect) == ("outlier", 21, pytest.approx(50, abs=3))
    assert lower < 50 < upper
    left_out = after(analysis, pane.first(Table).actions(0)[-1].does)
    assert section("effects.table", left_out).table.rows == []


def test_a_holiday_not_yet_seen_is_listed_by_its_name():
    sales = with_holidays(noisy("normal", 300, end="2019-12-01", size=0.03), "FR", 0.5)
    rows = section("effects.table", analyse(sales, max_p=0, max_q=0)).table.rows
    assert [row[0] for row in rows[:2]] == ["Christmas Day", "New Year's Day"]


def test_the_choice_is_explained_and_named_on_the_status_line():
    assert "holidays of France (FR) fit best" in words_of(section("effects.table", SHOP))
    assert status_terms(SHOP) == ["+ holidays FR", "+ promo"]
    plain = analyse(noisy("normal", 200, end="2019-10-01"), max_p=0, max_q=0)
    assert "none has a term" in words_of(section("effects.table", plain))
    assert status_terms(plain) == []


def test_a_key_that_fixes_the_order_keeps_the_calendar():
    spec = step_order("q", 1)(SHOP.spec, Shown(modelling.settled(SHOP), period=7))
    assert "calendar" in modelling.arima(replace(SHOP, spec=spec)).slopes


def test_what_if_compares_with_the_untyped_forecast_or_with_a_kept_one():
    (ask,) = section("effects.table", SHOP).first(Table).actions(0)
    typed = after(SHOP, ask.does.answer("1"))
    pane = section("what_if.plot", typed)
    assert pane.data["what_if"]["after"] / pane.data["what_if"]["before"] == pytest.approx(
        1.3, abs=0.03
    )
    assert "The total over 7 days rises by" in words_of(pane)
    (keep,) = (action for action in pane.actions if action.label == "keep this forecast")
    back = section("what_if.plot", after(after(typed, keep.does), ask.does.answer("0")))
    np.testing.assert_array_equal(layer_named(back, "kept").y, layer_named(pane, "what if").y)
    assert back.data["what_if"]["difference"] == pytest.approx(-pane.data["what_if"]["difference"])


def test_the_cursor_marks_ranges_that_are_shaded_kept_and_cleared():
    def act(analysis, first, last, label):
        offered = section("forecast.plot", analysis).first(Chart).range_actions(first, last)
        return next(action.does for action in offered if action.label == label)

    marked = after(SHOP, act(SHOP, 10, 12, "leave it out as abnormal"))
    marked = after(marked, act(marked, 40, 41, "name it as an event").answer("it's a sale"))
    marked = after(marked, act(marked, 502, 503, "mark it as it's a sale"))
    shaded = layers_of(section("forecast.plot", marked), Shade)
    assert [(s.start, s.stop) for s in shaded] == [(10, 12), (40, 41), (502, 503)]
    assert arguments.from_pin(arguments.to_pin(marked.spec)).model == marked.spec.model
    assert after(marked, act(marked, 0, 505, "clear its marks")).spec == SHOP.spec


def test_a_backtest_does_not_score_what_is_excluded():
    values = 100 + np.random.default_rng(0).normal(size=80)
    values[:3], values[65:70], values[-1] = 0, 20, 30
    ranges = ["1..3", "66..70", "80"]
    result = backtest(analyse(values, order="0,0,0", exclude=ranges, origins=25, horizon=2))
    for forecast in (result.rolling.median, *(rival.median for rival in result.baselines)):
        assert np.nanmax(np.abs(result.actual - forecast)) < 6


@pytest.mark.parametrize("model", ["blend", "arima"])
def test_no_calendar_choice_in_a_backtest_sees_past_its_origin(model):
    plain = noisy("normal", 600, end="2019-12-31", size=0.03)
    options = {"model": model, "origins": 6, "horizon": 280, "max_p": 0, "max_q": 0, "log": True}
    french = with_holidays(plain, "FR", 0.6)
    honest = analyse(french, **options)
    first = cross_validation.origins(honest).stops[0]
    # After the first origin the series keeps Japan's holidays instead, and triples on each 20th.
    later = with_holidays(plain, "JP", 0.2) * np.where(plain.index.day == 20, 3, 1)
    changed = analyse(pd.concat([french[:first], later[first:]]), **options)
    assert status_terms(honest) == ["+ holidays FR"] != status_terms(changed)
    before, now = backtest(honest).rolling, backtest(changed).rolling
    np.testing.assert_array_equal(now.median[0], before.median[0])
    np.testing.assert_array_equal(now.bands[95][:, 0], before.bands[95][:, 0])
    may_day = plain.index.get_loc("2019-05-01") - first
    assert now.median[0, may_day] / now.median[0, may_day - 7] == pytest.approx(0.6, abs=0.08)
