"""Output that is never lost or mistaken, and a start in hostile places."""

import os
import resource
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

from tsterm import faults
from tsterm.cli.main import run

TSTERM = [sys.executable, "-m", "tsterm"]
AIRLINE = ["sample:air", "--log", "--order", "0,1,1", "--seasonal", "0,1,1", "--horizon", "2"]
# predict(arima(log(AirPassengers), c(0, 1, 1), c(0, 1, 1)), 2)$pred, in R
FROM_R = np.exp([6.110186, 6.053775])


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("f.CSV", pd.read_csv),
        ("f.tsv", pd.read_table),
        ("f.parquet", pd.read_parquet),
    ],
)
def test_an_ending_gets_its_format(tmp_path, name, read):
    assert run(["forecast", *AIRLINE, "-o", str(tmp_path / name)]) == 0
    assert list(read(tmp_path / name)["forecast"]) == pytest.approx(FROM_R, rel=1e-4)


@pytest.mark.parametrize("words", [["f.pdf"], ["f.csv.gz"], ["f.xls"], ["f.csv", "--json"]])
def test_an_ending_that_cannot_be_honoured_is_refused(tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    assert run(["forecast", *AIRLINE, "-o", *words]) == 2
    assert not (tmp_path / words[0]).exists()


def test_a_failed_write_keeps_the_old_file(tmp_path):
    (folder := tmp_path / "out").mkdir()
    (path := folder / "old.txt").write_text("last month's work")
    done = subprocess.run(
        # Without -B the limit would cut Python's own cached files short.
        [sys.executable, "-Bm", "tsterm", "describe", "sample:air", "-o", path, "--overwrite"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert [file.read_text() for file in folder.iterdir()] == ["last month's work"]


def test_replacing_a_file_keeps_its_links_and_permissions(tmp_path):
    (path := tmp_path / "private.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(path)
    assert run(["forecast", *AIRLINE, "-o", str(link), "--overwrite"]) == 0
    assert (link.is_symlink(), path.stat().st_mode & 0o777, len(pd.read_csv(path))) == (
        True,
        0o600,
        2,
    )


def test_the_command_line_spells_out_control_codes(tmp_path, capsys):
    (path := tmp_path / "a\x1b]0;x\x07'\\\u202eb.csv").write_text("y\n1\n2\n4\n3\n")
    assert run(["describe", str(path), "--export", "command"]) == 0
    line = capsys.readouterr().out
    assert line.rstrip("\n").isprintable()
    echoed = subprocess.run(
        ["bash", "-c", f'tsterm() {{ printf %s "$1"; }}; {line}'], capture_output=True
    )
    assert echoed.stdout == os.fsencode(path)


@pytest.mark.parametrize(("closed", "code", "said"), [(1, 1, "output is closed"), (2, 0, "144")])
def test_a_closed_stream_is_no_crash(closed, code, said):
    done = subprocess.run(
        [*TSTERM, "describe", "sample:air"],
        preexec_fn=lambda: os.close(closed),
        capture_output=True,
        text=True,
    )
    assert done.returncode == code
    assert said in done.stdout + done.stderr and "Traceback" not in done.stderr


def test_ctrl_c_does_not_wait_for_compiled_code():
    # A huge sum never returns to the interpreter, just as a long fit does not.
    script = (
        "from tsterm.cli import main, printing\n"
        "printing.open_series = lambda _: print(flush=True) or sum(range(10**15))\n"
        "main.run(['fit', 'sample:air'])"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            child.stdout.readline()
            time.sleep(0.1)
            child.send_signal(signal.SIGINT)
            assert child.wait(30) == -signal.SIGINT
        finally:
            child.kill()


def test_an_order_that_needs_gigabytes_is_refused(tmp_path, capsys):
    values = np.random.default_rng(0).normal(size=6000)
    values[1500::5] = np.nan
    pd.DataFrame({"t": range(6000), "y": values}).to_csv(path := tmp_path / "y.csv", index=False)
    words = ["--order", "40,0,40", "--seasonal", "1,0,1", "--period", "1000"]
    assert run(["fit", str(path), *words]) == 1
    assert "the limit is 256 MB" in capsys.readouterr().err


@pytest.mark.parametrize("debug", [False, True])
def test_a_fault_names_its_log(monkeypatch, capsys, debug):
    monkeypatch.setattr(faults, "traces", [])
    monkeypatch.setattr("tsterm.cli.printing.open_series", lambda _: 1 / 0)
    assert run(["describe", "sample:air", *["--debug"] * debug]) == 1
    said = capsys.readouterr().err
    assert str(faults.log_path()) in said and ("Traceback" in said) == debug
    assert "ZeroDivisionError" in faults.log_path().read_text()
