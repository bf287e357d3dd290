from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.views.parts import layer_named, layers_of, words_of
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.errors import ModelError
from tsterm.sources.registry import load
from tsterm.spec.arguments import from_words
from tsterm.views.model import forecast, members
from tsterm.views.shapes import Band, Chart, Line, Rule


def airline(options=""):
    spec = from_words(f"sample:air --log --order 0,1,1 --seasonal 0,1,1 {options}".split())
    return Analysis(load(spec.data), spec)


def rows(analysis):
    table = forecast.numbers(analysis).data["forecast"]
    return pd.DataFrame(table.rows, columns=[column.key for column in table.columns])


def layers(analysis, kind):
    return layers_of(forecast.plot(analysis), kind)


def test_numbers_match_r_at_chosen_levels():
    # forecast(Arima(AirPassengers, c(0,1,1), c(0,1,1), lambda=0), 24, level=c(85, 95))
    table = rows(airline("--levels 85,95"))
    assert list(table) == ["time", "forecast", "lo85", "hi85", "lo95", "hi95"]
    assert table.time.iloc[[0, -1]].tolist() == [pd.Timestamp("1961-01"), pd.Timestamp("1962-12")]
    assert table.iloc[-1, 1:].tolist() == pytest.approx(
        [525.46, 429.78, 642.43, 399.66, 690.85], rel=1e-3
    )


def test_the_plot_draws_the_numbers_with_the_widest_band_first():
    analysis = airline()
    table, (wide, narrow) = rows(analysis), layers(analysis, Band)
    assert wide.upper.tolist() == [432, *table.hi95]
    assert narrow.lower.tolist() == [432, *table.lo80]
    section = forecast.plot(analysis)
    assert section.title == "Forecast · 24 months"
    assert section.first(Chart).axis.times[int(wide.x[-1])] == table.time.iloc[-1]
    assert layer_named(section, "median").tone == "model"


def test_undated_steps_count_on_and_a_log_axis_needs_positive_values():
    values = np.random.default_rng(0).standard_normal(40)
    analysis = Analysis(Series(values)).varied(horizon=2, log_axis=True)
    section = forecast.plot(analysis)
    assert rows(analysis).time.tolist() == [41, 42]
    assert not section.first(Chart).log_y
    assert "positive" in words_of(section)
    assert forecast.plot(airline("--log-axis --horizon 120")).first(Chart).log_y


def test_a_holdout_forecast_never_sees_what_it_is_drawn_over():
    analysis = airline("--holdout --horizon 12")
    values = analysis.series.values
    altered = replace(analysis.series, values=np.append(values[:-12], 2 * values[-12:]))
    table = rows(analysis)
    assert table.actual.tolist() == values[-12:].tolist()
    assert table.forecast.tolist() == rows(replace(analysis, series=altered)).forecast.tolist()
    inside = table.actual.between(table.lo95, table.hi95).sum()
    assert f"{inside} of 12 in the 95% band" in words_of(forecast.plot(analysis))


def test_members_paths_and_the_threshold_are_drawn():
    analysis = airline("--model blend --paths 5 --threshold 650")
    lines = layers(analysis, Line)
    by_member = [line.label for line in layers_of(members.plot(analysis), Line) if line.label]
    assert by_member == ["ARIMA", "ETS", "Theta", "blend"]
    assert sum(line.tone == "muted" for line in lines) == 5
    assert [rule.at for rule in layers(analysis, Rule)] == [650]
    assert forecast.numbers(analysis).data["threshold"]["time"] == pd.Timestamp("1961-07")


def test_garch_bands_change_the_bands_alone():
    plain, varying = rows(airline()), rows(airline("--garch-bands"))
    assert plain.forecast.tolist() == varying.forecast.tolist()
    assert abs(plain.hi95[0] - varying.hi95[0]) > 1
    with pytest.raises(ModelError, match=r"at least 50.*--garch-bands"):
        rows(airline("--garch-bands --start 1958-01-01"))
