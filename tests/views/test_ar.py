import numpy as np

from tests.classics import opened
from tests.views.parts import layers_of
from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.autoregression import adopt_ar
from tsterm.spec.edits import Shown
from tsterm.views.catalog import section
from tsterm.views.shapes import Points

RETURNS = "sample:sp500 --start 2008-01-01 --end 2016-08-12 --log --diff 1"


def test_the_command_differences_only_when_told():
    data = section("ar.coefficients_as_told", opened("sim:walk:n=500")).data
    assert data["coefficients"]["ar1"]["estimate"] > 0.9
    assert section("ar.coefficients_as_told", opened("sim:walk:n=500 --diff 1")).data["n"] == 499


def test_intervals_that_include_zero_are_marked():
    shown = section("ar.coefficients", opened(RETURNS))
    marks = {x.label: x.x.tolist() for x in layers_of(shown, Points)}
    spanning = [lag for lag, row in enumerate(shown.table.rows, 1) if row[3] < 0 < row[4]]
    assert marks["includes 0"] == spanning
    assert 1 in marks["clear of 0"]


def test_a_long_ar_can_be_adopted():
    analysis = opened(RETURNS)
    chosen = section("ar.coefficients", analysis)
    spec = adopt_ar(analysis)(analysis.spec, Shown(modelling.settled(analysis)))
    fit = modelling.arima(Analysis(analysis.series, spec)).fit
    assert chosen.data["order"] > 15
    assert fit.order[:3] == (chosen.data["order"], 1, 0)
    assert np.abs(fit.arma - [row[1] for row in chosen.table.rows]).max() < 0.005
