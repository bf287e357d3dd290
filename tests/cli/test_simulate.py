import json

import numpy as np
import pytest

import tsterm
from tsterm.cli.main import run


def answer(capsys, line):
    assert run([*line.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_command_its_source_and_the_api_draw_the_same(capsys):
    drawn = answer(capsys, "simulate --ar -0.5,0.2 --mean -1e3 --seed 7")
    study = tsterm.simulate(ar=(-0.5, 0.2), mean=-1000, seed=7)
    assert drawn["values"] == study.series.tolist()
    assert answer(capsys, f"simulate {drawn['source']}") == drawn
    assert answer(capsys, f"describe {drawn['source']}")["last"] == drawn["values"][-1]
    assert study.truth().coefficients["true"].tolist() == [-0.5, 0.2, -1000]
    assert study.truth().coefficients.to_dict("records") == drawn["coefficients"]


def test_a_flag_changes_one_setting_of_a_source(capsys):
    drawn = answer(capsys, "simulate sim:walk:drift=2:n=50 --seed 3")
    assert drawn["source"] == "sim:walk:drift=2:n=50:seed=3"


def test_csv_holds_the_values_alone(capsys):
    assert run(["simulate", "steps", "--n", "30", "--csv"]) == 0
    header, *values = capsys.readouterr().out.split()
    assert (header, len(values)) == ("value", 30)
    assert set(np.diff(np.array(values, float))) == {-1, 1}


def test_the_experiment(capsys):
    found = answer(capsys, "simulate --ar 0.5 --n 60 --draws 20")
    assert found["draws"] == 20
    assert [row["interval"] for row in found["mean_intervals"]] == ["naive", "newey_west", "model"]
    twin = tsterm.simulate(ar=0.5, n=60).experiment(20)
    assert twin.estimates.to_dict("records") == found["estimates"]


def test_an_explosive_process_is_drawn_without_estimates(capsys):
    found = answer(capsys, "simulate --ar 1.05")
    assert (len(found["values"]), found["stationary"]) == (200, False)
    assert "No differencing" in found["notes"][0]


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("garch", 2, "tsterm: kind takes arima"),
        ("--ar high", 2, "--ar takes"),
        ("noise --ar 0.5", 2, "no setting 'ar'"),
        ("--ar 5 --n 500", 1, "explodes"),
        ("--n 20000 --experiment", 1, "up to 10,000"),
    ],
)
def test_refusals(capsys, line, code, cause):
    assert run(["simulate", *line.split()]) == code
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out
