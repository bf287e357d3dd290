"""Names and numbers that users' programs rely on."""

import json

import pytest

from tsterm.cli.main import run

AIRLINE = "sample:air --log --order 0,1,1 --seasonal 0,1,1"


@pytest.fixture
def ask(capsys):
    def ask(line):
        assert run([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return ask


@pytest.mark.parametrize(
    "line", ["decompose sample:air", "fit sample:air --diff 1", "fit sample:air --seasonal-diff 1"]
)
def test_no_logs_are_taken_unasked(ask, line):
    assert ask(line) == ask(f"{line} --no-log")


def test_a_given_difference_brings_no_calendar(ask):
    line = "orders sample:shop --diff 1 --max-p 1 --max-q 1"
    assert ask(line)["models"] == ask(f"{line} --holidays none")["models"]


def test_the_panes_of_a_command_keep_the_dashboards_names(ask):
    assert "threshold" in ask(f"volatility {AIRLINE} --threshold 700 --pane risk.threshold")
    assert "value_at_risk" in ask(f"volatility {AIRLINE} --pane risk.value_at_risk")
    assert "leading_periods" in ask("decompose sample:air --pane season.periodogram")
    assert "subseries" in ask("decompose sample:air --pane season.subseries")


def test_the_forecasts_numbers_come_with_their_model(ask):
    assert ask(f"forecast {AIRLINE} --pane forecast.numbers")["model"]["order"] == [0, 1, 1]
