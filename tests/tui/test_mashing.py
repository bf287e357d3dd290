"""Thousands of random keys must raise nothing, and leave nothing behind but the Spec."""

import random

import numpy as np
import pytest

from tests.tui.driving import dashboard, run_async, using
from tsterm.errors import TstermError
from tsterm.render.appearance import Appearance
from tsterm.tui.commands import COMMANDS, Ask

KEYS = 400
NOISE = np.random.default_rng(0).normal(size=90)
AWKWARD = {
    "constant": np.full(30, 7.0),
    "three points": np.array([1.0, 2.0, 4.0]),
    "mostly gaps": np.where(np.arange(90) % 4 == 1, NOISE + 10, np.nan),
    "mostly zeros": np.where(NOISE > 1.2, NOISE, 0.0),
    "huge and seasonal": 1e15 * (5 + np.sin(np.arange(48) * np.pi / 6) + NOISE[:48] / 9),
    "tiny": 1e-9 * NOISE.cumsum(),
}
DIALOGS = {"open", "export", "simulate", "help", "theme", "palette", "ticker", "advice", "options"}
LEAVING = {"quit", "suspend"}
DIALOG_WEIGHT = 0.05
"""A dialog costs many times what another key does, so it is drawn less often."""


def opens_dialog(command):
    return command.name in DIALOGS or isinstance(command.does, Ask) or not command.keys


def burst(chance):
    """Return one key, or a way into a dialog with some typing and a way out."""
    commands = [command for command in COMMANDS.values() if command.name not in LEAVING]
    weights = [DIALOG_WEIGHT if opens_dialog(command) else 1 for command in commands]
    command = chance.choices(commands, weights)[0]
    keys = command.keys.split()[:1] or ["ctrl+p", *command.name.replace("_", " "), "enter"]
    if opens_dialog(command):
        typed = chance.choices([*"011223,-", "down", "tab", "backspace"], k=chance.randrange(4))
        keys += [*typed, "enter", "escape"]
    return keys


def faults(app):
    results = app.session.results
    found = [pane.content for pane in app.workspace.panes.values()]
    found += [results.job(name).result for name in ("model", "residuals", "advice", "verdict")]
    return [x for x in found if isinstance(x, Exception) and not isinstance(x, TstermError)]


@pytest.mark.parametrize("name", AWKWARD)
@run_async
async def test_mashing_ends_on_the_screen_of_a_fresh_start(tmp_path, name):
    chance, path = random.Random(name), tmp_path / "data.csv"
    months = np.datetime64("2001-01") + np.arange(len(AWKWARD[name]))
    rows = (f"{month}-01,{value}" for month, value in zip(months, AWKWARD[name], strict=True))
    path.write_text("\n".join(["date,value", *rows]))
    async with using(f"{path} --draws 10", (80, 24)) as user:
        pressed = 0
        while pressed < KEYS:
            keys = [key for _ in range(chance.randint(1, 8)) for key in burst(chance)]
            await (user.press if chance.random() < 0.15 else user.tap)(*keys)
            pressed += len(keys)
            assert not faults(user.app), keys
        await user.press("escape", "escape", "escape")
        user.app.set_appearance(Appearance())
        await user.press("2", *"s" * user.app.session.seasonal_keys, "1", "0")
        spec, mashed = user.spec, user.lines
        assert not faults(user.app)
    async with using(dashboard(spec), (80, 24)) as fresh:
        await fresh.press("0")
        assert fresh.lines == mashed
