import io
import json
import os
import re
import shlex
import subprocess
import sys
import warnings
from pathlib import Path

import pandas as pd
import pytest

from tests import reference
from tsterm.cli.arguments import EXPORTS, OWN_COMMANDS
from tsterm.cli.main import run
from tsterm.config import settings_path
from tsterm.export.documents import DOCUMENTS
from tsterm.sources.registry import load
from tsterm.spec.arguments import from_words
from tsterm.spec.data import DataSpec
from tsterm.views.catalog import REPORTS

AIRLINE = "sample:air --log --order 0,1,1 --seasonal 0,1,1"
MANUAL = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text("utf-8")


@pytest.fixture
def tsterm(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(warnings, "showwarning", warnings.showwarning)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return lambda line: (run(shlex.split(line)), *capsys.readouterr())


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "tsterm", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in done.stdout for name in [*REPORTS, *OWN_COMMANDS])
    assert not re.search(r"\| +(numpy|pandas|rich|textual|plotext|numba)$", done.stderr, re.M)


@pytest.mark.parametrize("command", REPORTS)
def test_every_command_prints_text_json_and_csv(tsterm, command):
    air = load(DataSpec("sample:air")).values
    spiked = pd.Series(air, pd.date_range("1949", periods=144, freq="MS"), name="passengers")
    spiked.iloc[100] *= 3
    spiked.to_frame().assign(seats=air[::-1]).to_csv("air.csv", index_label="month")
    line = f"{command} {AIRLINE.replace('sample:air', 'air.csv')} --origins 12 --horizon 3"
    line += " --column passengers --with seats --outliers"
    code, text, _ = tsterm(f"{line} --ascii")
    assert code == 0 and text.isascii() and "\x1b" not in text and len(text.splitlines()) > 5
    code, text, said = tsterm(f"{line} --json")
    assert (code, said) == (0, "")
    assert isinstance(json.loads(text, parse_constant=pytest.fail)["notes"], list)
    assert len(pd.read_csv(io.StringIO(tsterm(f"{line} --csv")[1])))


def test_the_airline_forecast_is_rs(tsterm):
    # forecast(Arima(AirPassengers, c(0, 1, 1), c(0, 1, 1), lambda = 0))
    _, text, said = tsterm(f"forecast {AIRLINE} --csv")
    first = pd.read_csv(io.StringIO(text)).iloc[0]
    assert (first.time, first.forecast) == ("1961-01-01", pytest.approx(450.42, abs=0.02))
    assert "Note: " in said


def test_without_a_terminal_a_source_prints_a_report(tsterm):
    code, text, _ = tsterm(AIRLINE)
    assert code == 0 and "ARIMA(0,1,1)(0,1,1)[12]" in text and "1962-12-01" in text


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("fit nowhere.csv", 1, "nowhere.csv"),
        ("fit sample:air --order 90,0,90", 1, "Lower the order"),
        ("fit sample:air -o no/where.txt", 1, "no folder"),
        ("fit", 2, "SOURCE"),
        ("fit sample:air --order 1,1", 2, "--order takes"),
        ("fit sample:air --order 1,1,0 --diff 0", 2, "conflicts"),
        ("fit sample:air --json --csv", 2, "not allowed"),
        ("fit sample:air --theme plaid", 2, "Choose from"),
        ("forcast sample:air", 2, "tsterm forecast"),
        ("forcast", 2, "tsterm forecast"),
        ("forecast sample:air --horizn 3", 2, "Try --horizon."),
        ("forecast sample:air --level=90", 2, "Try --levels."),
        ("fit sample:air --order 1 1 1", 2, "takes commas"),
        ("sample:air fit", 2, "comes first"),
        ("sample:air --follow", 2, "dashboard"),
    ],
)
def test_a_refusal_is_one_line_on_stderr(tsterm, line, code, words):
    got, text, said = tsterm(line)
    assert (got, text, said.count("\n")) == (code, "", 1) and words in said


def test_a_file_is_replaced_only_with_leave_and_the_data_never(tsterm):
    Path("out.csv").write_text("mine")
    assert tsterm("describe sample:air --csv -o out.csv")[0] == 1
    assert Path("out.csv").read_text() == "mine"
    assert tsterm(f"forecast {AIRLINE} --csv -o out.csv --overwrite")[:2] == (0, "")
    kept = Path("out.csv").read_text()
    assert kept.startswith("time,forecast,")
    assert "the data itself" in tsterm("describe out.csv -o ./out.csv --overwrite")[2]
    assert Path("out.csv").read_text() == kept


def test_an_output_files_ending_names_its_form(tsterm):
    for name in ("a.json", "a.CSV", "a.txt"):
        assert tsterm(f"describe sample:air -o {name}")[0] == 0
    assert json.loads(Path("a.json").read_text())["n"] == pd.read_csv("a.CSV").n[0] == 144
    assert Path("a.txt").read_text("utf-8").startswith("Data ")


def test_a_commands_help_keeps_to_its_own_options(tsterm, capsys):
    with pytest.raises(SystemExit):
        tsterm("help acf")
    text = capsys.readouterr().out
    assert "--lags" in text and "--origins" not in text and "Backtest" not in text


def test_a_printout_names_its_model_and_options_rather_than_keys(tsterm):
    assert "ARIMA(0,1,1)(0,1,1)[12]" in tsterm(f"forecast {AIRLINE}")[1]
    text = tsterm("volatility sample:sp500 --log --order 0,1,0")[1]
    assert "(--errors t)" in text and "(--threshold)" in text and not re.search(r"\([EG!]\)", text)


def test_a_forecast_warns_of_a_band_below_zero(tsterm):
    Path("sales.csv").write_text("0\n0\n5\n0\n1\n0\n0\n0\n7\n0\n")
    notes = json.loads(tsterm("forecast sales.csv --order 0,0,0 --json")[1])["notes"]
    assert any("falls below zero" in note for note in notes)


def test_the_exported_command_line_survives_a_shell(tsterm):
    name, column = "it's $(here).csv", "-a; `b`"
    Path(name).write_text(f"{column}\n1\n3\n2\n5\n")
    words = [f"--column={column}", "--order", "1,0,0"]
    line = tsterm(shlex.join([name, *words, "--export", "command"]))[1]
    shell = ["sh", "-c", 'tsterm() { printf "%s\\n" "$@"; }; ' + line]
    echoed = subprocess.run(shell, capture_output=True, text=True, check=True).stdout.splitlines()
    assert from_words(echoed) == from_words([str(Path(name).absolute()), *words])


def test_the_report_holds_the_whole_analysis(tsterm):
    text = tsterm(f"{AIRLINE} --origins 12 --export report --ascii")[1]
    assert text.isascii() and "??" not in text
    assert all(word in text for word in ("PACF", "Ljung-Box", "sma1", "naive", "tsterm sample:air"))
    assert tuple(DOCUMENTS) == EXPORTS


def test_settings_reach_the_dashboard_and_not_the_commands(tsterm, monkeypatch):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text('[defaults]\nhorizon = 7\nmax-p = 2\nlevels = "many"')
    assert len(json.loads(tsterm(f"forecast {AIRLINE} --json")[1])["forecast"]) == 24
    opened = []
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("tsterm.tui.launch.run", lambda specs, **_: opened.extend(specs) or 0)
    tsterm("sample:air --max-p 3 sample:co2")
    assert [(s.data.location, s.forecast.horizon, s.model.max_p) for s in opened] == [
        ("sample:air", 7, 3),
        ("sample:co2", 7, 3),
    ]


def test_the_reference_tables_are_current():
    assert reference.rewritten(MANUAL) == MANUAL, "Run python -m tests.reference"


def test_piped_data_is_never_swapped_for_the_sample(tsterm, monkeypatch):
    reader, writer = os.pipe()
    monkeypatch.setattr("tsterm.cli.opening.PIPE_SECONDS", 0)
    with os.fdopen(reader) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        assert tsterm("--json")[0] == 2
        os.write(writer, b"1\n3\n2\n6\n")
        os.close(writer)
        monkeypatch.setattr("tsterm.cli.opening.PIPE_SECONDS", 60)
        answer = json.loads(tsterm("--json --order 0,0,0")[1])
    assert answer["forecast"][0]["forecast"] == pytest.approx(3)
