import re

from tests.tui.dialogs.keyboard import driven
from tsterm.spec.edits import Shown
from tsterm.spec.spec import OPTIONS, Spec
from tsterm.tui import options


def row(user, name):
    """Return an option's value and its mark, as the form shows them."""
    line = next(line for line in user.lines if line.startswith(f"│  {name}  "))
    return re.split(r"\s{2,}", line)[2:4]


@driven("sample:air --model arima --log")
async def test_automatic_choices_are_shown_marked_and_edited(user, press):
    await press(",")
    assert row(user, "order") == ["0,1,1", "auto"] and row(user, "period") == ["12", "auto"]
    assert row(user, "log") == ["on", "set"]
    await press("=order enter =2,1,0 enter")
    assert row(user, "order") == ["2,1,0", "set"] and "ARIMA(2,1,0)" in user.lines[0]
    await press("delete")
    assert row(user, "order") == ["0,1,1", "auto"]


@driven()
async def test_choices_step_with_the_arrows_and_are_listed_by_enter(user, press):
    await press(", =criterion left")
    assert user.spec.model.criterion == "bic" and "BIC -474.8" in user.lines[0]
    await press("enter =aic enter escape")
    assert user.spec.model.criterion == "aic"
    await press("u")
    assert user.spec.model.criterion == "bic"


@driven("sample:air --order 0,1,0")
async def test_an_option_that_repeats_takes_several_items(user, press):
    await press(", =pins enter =--log;--trend enter")
    assert user.spec.backtest.pins == ("--log", "--trend")


@driven()
async def test_a_search_that_finds_nothing_says_so(user, press):
    await press(", =zzz enter right delete")
    assert "No option matches" in user.text


def test_stepping_through_an_option_visits_each_value_and_comes_back():
    for option in OPTIONS.values():
        spec, seen = Spec(), []
        for _ in options.values_of(option):
            seen.append(option.of(spec))
            spec = options.step(option, 1)(spec, Shown(spec))
        assert seen == options.values_of(option) and spec == Spec()
