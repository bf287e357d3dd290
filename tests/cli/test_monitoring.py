"""A server's three questions: is it abnormal, when will it be full, and will you tell me?"""

import json
import subprocess

import numpy as np
import pandas as pd
import pytest

import tsterm
from tsterm.analysis import limits
from tsterm.cli.main import run


def hours(count, **more):
    return pd.date_range("2026-03-02", periods=count, freq="h", **more)


def disk(last, a_day=0.5, seed=0, step="h", count=336):
    times = pd.date_range("2026-03-02", periods=count, freq=step)
    days = (times - times[-1]) / pd.Timedelta(1, "D")
    noise = np.random.default_rng(seed).normal(0, 0.04, count)
    return pd.Series(last + a_day * days.to_numpy() + noise, times, name="disk")


def traffic(times=None, seed=0):
    times = hours(1000) if times is None else times
    shape = (600 + 400 * np.sin((times.hour - 9) * np.pi / 12)) * (
        1 - 0.3 * (times.day_of_week > 4)
    )
    noise = np.random.default_rng(seed).lognormal(0, 0.05, len(times))
    return pd.Series(np.round(shape.to_numpy() * noise), times, name="requests")


@pytest.fixture
def alert(tmp_path, capsys):
    def check(series, words):
        series.to_csv(tmp_path / "metric.csv", index_label="time")
        code = run(["alert", str(tmp_path / "metric.csv"), *words.split()])
        printed = capsys.readouterr()
        assert not printed.err and printed.out.count("\n") <= 1
        return code, printed.out

    return check


@pytest.mark.parametrize(
    ("last", "a_day", "limit", "code"),
    [
        (60, 0.5, "--above 90", 0),
        (86, 0.5, "--above 90", 0),
        (87.25, 0.5, "--above 90", 1),
        (93, 0.5, "--above 90", 2),
        (93, -0.5, "--above 90", 2),
        (14, -1.0, "--below 10", 1),
        (9, -1.0, "--below 10 --above 95", 2),
    ],
)
def test_a_disk_gets_the_state_that_its_slope_gives(alert, last, a_day, limit, code):
    series = disk(last, a_day, seed=int(last))
    exit_code, printed = alert(series, f"{limit} --within 7d --json")
    answer = json.loads(printed)
    assert (exit_code, answer["state"]) == (code, ("ok", "warning", "critical")[code])
    if code == 1:
        due = series.index[-1] + pd.Timedelta((float(limit.split()[1]) - last) / a_day, "D")
        assert abs(pd.Timestamp(answer["time"]) - due) < pd.Timedelta(12, "h")


def test_a_long_time_on_fine_steps_is_forecast_from_the_highs(alert):
    series = disk(80, step="min", count=7 * 1440)
    code, printed = alert(series, "--above 90 --within 30d --json")
    due = series.index[-1] + pd.Timedelta(20, "D")
    assert code == 1
    assert abs(pd.Timestamp(json.loads(printed)["time"]) - due) < pd.Timedelta(2, "D")


def test_the_limit_itself_is_critical_unless_it_is_the_usual_value(alert):
    assert alert(disk(103).clip(upper=100), "--above 100")[0] == 2
    assert alert(pd.Series(0, hours(50)), "--above 0")[0] == 0


@pytest.mark.parametrize("steps", [1, 2, 30])
@pytest.mark.parametrize("length", [990, 1000])
def test_an_outage_is_critical_for_as_long_as_it_lasts(alert, steps, length):
    series = traffic(hours(length))
    assert alert(series, "--anomaly --quiet") == (0, "")
    series.iloc[-steps:] //= 10
    code, printed = alert(series, "--anomaly --quiet")
    assert code == 2 and str(series.index[-steps]) in printed


def test_an_outage_that_is_over_is_listed_and_raises_no_alert():
    series = traffic()
    series.iloc[700:706] = 0
    study = tsterm.analyze(series)
    assert study.alert(anomaly=True).state == "ok"
    (row,) = study.anomalies().itertuples()
    assert (row.start, row.end, row.actual) == (series.index[700], series.index[705], 0)
    assert row.expected == pytest.approx(traffic()[row.Index], rel=0.2)
    assert study.anomalies(exclude=f"{row.start}..{row.end}").empty


def test_a_change_of_the_clocks_is_no_anomaly():
    assert tsterm.analyze(traffic(hours(720, tz="Europe/Berlin"))).anomalies().empty


def test_a_holiday_is_no_anomaly():
    days = pd.date_range("2022-01-01", "2025-12-31")
    sales = pd.Series(np.random.default_rng(0).normal(200, 8, len(days)).round(), days)
    sales[days.strftime("%m-%d").isin(["12-25"])] = 20
    sales["2024-08-14"] = 20
    assert list(tsterm.analyze(sales).anomalies().index) == [pd.Timestamp("2024-08-14")]


@pytest.mark.parametrize(
    ("count", "words", "cause"),
    [
        (336, "", "nothing to check"),
        (336, "--within 7d", "needs a limit"),
        (336, "--above 90 --within soon", "duration"),
        (336, "--above 90 --colour", "no option"),
        (336, "--above 10 --below 90", "Swap"),
        (336, "--above 90 --column nope", "nope"),
        (336, "--above 10 --stale 2h", "stale"),
        (336, "--anomaly --exclude 2026-03-15", "--exclude"),
        (5, "--anomaly", "what is normal"),
        (1, "--above 90 --within 7d", ""),
        (0, "--above 90", ""),
    ],
)
def test_what_cannot_be_checked_is_never_ok(alert, count, words, cause):
    code, printed = alert(disk(60).head(count), words)
    assert code == 3 and printed.startswith("UNKNOWN") and cause in printed
    assert json.loads(alert(disk(60).head(count), f"{words} --json")[1])["state"] == "unknown"


def test_a_fault_is_unknown(alert, monkeypatch):
    monkeypatch.setattr(limits, "passed_since", lambda *_: 1 / 0)
    assert alert(disk(60), "--above 90")[0] == 3


@pytest.mark.parametrize(("age", "code"), [(10, 0), (200, 3), (-2000, 3)])
@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_the_age_is_told_by_the_clock(alert, zone, age, code):
    end = pd.Timestamp.now(zone).floor("min") - pd.Timedelta(age, "min")
    assert (
        alert(pd.Series(1.0, pd.date_range(end=end, periods=30, freq="min")), "--stale 2h")[0]
        == code
    )


def test_with_no_horizon_a_threshold_gets_its_dates():
    series = disk(75)
    found = tsterm.analyze(series).peak(threshold=90).threshold
    assert found.early < found.time < found.late and not found.passed
    assert abs(found.time - series.index[-1] - pd.Timedelta(30, "D")) < pd.Timedelta(2, "D")


def test_a_threshold_out_of_reach_is_not_within_a_stated_time():
    found = tsterm.analyze(disk(40, 0)).peak(threshold=90)
    assert found.threshold.time is None
    assert "Not likely to rise to 90 within 90 days" in str(found)


@pytest.mark.parametrize("last", [92, 99])
def test_a_threshold_that_is_passed_is_said_to_be(last):
    series = disk(last)
    found = tsterm.analyze(series).peak(threshold=90).threshold
    assert (found.passed, found.direction, found.probability) == (True, "up", 1)
    assert (series[found.time :] >= 90).all() and found.time <= series[series > 90.2].index[0]


def test_the_peak_of_noise_is_far_above_its_forecast():
    values = np.random.default_rng(0).normal(50, 5, 2000)
    found = tsterm.analyze(values, order=(0, 0, 0), horizon=100).peak().peak
    assert found.median == pytest.approx(50 + 5 * 2.462, abs=0.6)  # Φ⁻¹(0.5 ** 0.01)


def test_quiet_drops_the_notes(tmp_path, capsys):
    disk(60).drop(hours(9)[5:]).to_csv(path := tmp_path / "gaps.csv")
    for words, has_notes in (([], True), (["--quiet"], False)):
        assert run(["describe", str(path), *words]) == 0
        assert bool(capsys.readouterr().err) == has_notes


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("al", "alert"),
        ("me", "metric.csv"),
        ("alert --ab", "--above"),
        ("fit --aggregate p", "p95"),
    ],
)
def test_bash_completes_commands_files_and_options(tmp_path, capsys, typed, offered):
    (tmp_path / "metric.csv").touch()
    assert run(["completion", "bash"]) == 0
    ask = f"COMP_WORDS=(tsterm {typed}); COMP_CWORD={len(typed.split())}; _shtab_tsterm"
    script = f'{capsys.readouterr().out}\n{ask}; echo "${{COMPREPLY[@]}}"'
    done = subprocess.run(["bash"], input=script, capture_output=True, text=True, cwd=tmp_path)
    assert done.stdout.split() == [offered]


@pytest.mark.parametrize("words", ["completion zsh", "completion fish", "man"])
def test_every_command_and_option_is_described(capsys, words):
    assert run(words.split()) == 0
    text = capsys.readouterr().out
    assert all(word in text for word in ("anomalies", "batch", "stale", "horizon", "workers"))
