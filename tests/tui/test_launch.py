"""From the command line to the dashboard and back, through a pseudo-terminal."""

import os
import re
import signal
import subprocess

import pytest

from tests.tui.terminal import Terminal
from tsterm import faults
from tsterm.config import settings_path
from tsterm.tui.state import last_analysis

AIRLINE = ("--log", "--order", "0,1,1", "--seasonal", "0,1,1")
QUIT = "\x11"


def test_start_keys_resize_silence_quit_and_resume():
    with Terminal(*AIRLINE) as terminal:
        terminal.expect(r"ARIMA\(0,1,1\)\(0,1,1\)\[12\]  AICc -483.2")
        terminal.send("pm12\rq")
        terminal.expect(r"ARIMA\(1,1,2\)\(0,1,1\)\[12\]  AICc")
        terminal.resize(60, 20)
        terminal.expect("enlarge the terminal")
        terminal.resize(80, 24)
        terminal.expect(r"(?s)beats seasonal naive.*PACF.*\^q quit")
        terminal.read(quiet=1.0)
        assert terminal.read(quiet=1.0) == b""

        terminal.send("\x1b[B")
        terminal.expect("p=2 q=2")
        sent = len(terminal.received)
        terminal.send("\x1b[B")
        terminal.expect("p=3 q=2")
        assert not re.search("[\u2801-\u28ff]", terminal.received[sent:].decode()), (
            "A plot was sent."
        )

        terminal.send("2" + QUIT)
        assert terminal.finish() == 0 and terminal.is_restored()
    with Terminal("--resume") as terminal:
        terminal.expect(r"(?s)log.*ARIMA\(1,1,2\)\(0,1,1\)\[12\].*Residuals")


def test_piped_data_leaves_the_keyboard_alive():
    with Terminal("--order", "0,0,0", stdin=subprocess.PIPE) as terminal:
        terminal.process.stdin.write("".join(f"{n * n % 31}\n" for n in range(50)).encode())
        terminal.process.stdin.close()
        terminal.expect("50 obs")
        terminal.send("d")
        terminal.expect(r"ARIMA\(0,1,0\)")
        terminal.send("\x03")
        assert terminal.finish() == 0 and terminal.is_restored()


def test_a_followed_pipe_grows_on_screen():
    with Terminal("-", "--follow", "--order", "0,0,0", stdin=subprocess.PIPE) as terminal:
        terminal.expect("Waiting for data")
        for lines, count in ((b"3\n1\n4\n1\n5\n9\n2", 6), (b"\n6\n", 8)):
            os.write(terminal.process.stdin.fileno(), lines)
            terminal.expect(f" {count} obs · following")
        terminal.process.stdin.close()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_restores_the_terminal(number):
    with Terminal() as terminal:
        terminal.expect("144 obs")
        terminal.process.send_signal(number)
        assert terminal.finish() == 128 + number and terminal.is_restored()


def test_a_dropped_connection_ends_the_program_and_keeps_the_place():
    with Terminal("sample:nile", "--order", "0,0,0") as terminal:
        terminal.expect("100 obs")
        terminal.send("qq")
        terminal.expect(r"ARIMA\(0,0,2\)")
        terminal.hang_up()
        terminal.process.wait(20)
    assert last_analysis.recall().spec.model.order == (0, 0, 2)


@pytest.mark.parametrize(
    ("words", "reason"), [(["missing.csv"], "missing.csv"), (["--resume"], "no analysis")]
)
def test_what_cannot_be_opened_is_refused_before_the_screen_is_taken(words, reason):
    with Terminal(*words) as terminal:
        assert terminal.finish() == 1
        assert reason in terminal.text and b"?1049h" not in terminal.received


def test_settings_apply_and_their_mistakes_are_named():
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text(
        'ascii = true\ncolour = 1\n[defaults]\norder = "2,1,0"\n[keys]\nraise_p = "j"\n'
    )
    with Terminal(env={"NO_COLOR": "1"}) as terminal:
        terminal.expect(r"(?s)ARIMA\(2,1,0\).*no\s+setting\s+'colour'.*j/P AR")
        terminal.send("pj")
        terminal.expect(r"ARIMA\(3,1,0\)")
        terminal.send("\x10")
        terminal.expect("Raise the AR order")
        assert terminal.received.isascii()
        assert not re.search(rb"\x1b\[(\d+;)*([34][0-8]|9[0-7])(;\d+)*m", terminal.received)


AS_ON_WINDOWS = """
import asyncio, os, runpy, select, signal, sys
import tsterm.tui.launch, textual.drivers.linux_driver

os.symlink(os.ttyname(1), "CONIN$")
del signal.SIGHUP, signal.SIGQUIT, os.ttyname, os.O_NOCTTY, os.O_NONBLOCK, select.select
del asyncio.SelectorEventLoop.add_signal_handler


class System:
    platform = "win32"

    def __getattr__(self, name):
        return getattr(sys, name)


tsterm.tui.launch.sys = System()
runpy.run_module("tsterm", run_name="__main__")
"""
"""Takes away what Windows lacks. Textual still drives the terminal as it does on Unix."""


@pytest.mark.parametrize("words", [(), ("-", "--follow")])
def test_it_starts_on_piped_data_with_only_what_windows_has(words):
    start = ("-c", AS_ON_WINDOWS)
    with Terminal(*words, "--order", "0,0,0", stdin=subprocess.PIPE, start=start) as terminal:
        terminal.process.stdin.write(b"3\n1\n4\n1\n5\n9\n")
        terminal.process.stdin.close()
        terminal.expect("6 obs")
        terminal.send("d")
        terminal.expect(r"ARIMA\(0,1,0\)")
        terminal.send(QUIT)
        assert terminal.finish() == 0


def test_a_fault_that_ends_the_dashboard_is_logged_and_shows_no_data():
    broken = "import runpy, tsterm.tui.screen.compositor as c; c.Compositor.rows = None; "
    start = ("-c", broken + "runpy.run_module('tsterm', run_name='__main__')")
    with Terminal(start=start) as terminal:
        assert terminal.finish() == 1 and terminal.is_restored()
        assert "Please report it" in terminal.text and b"locals" not in terminal.received
    assert "TypeError" in faults.log_path().read_text()
