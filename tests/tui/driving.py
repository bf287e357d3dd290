"""Driving the dashboard by keys, without a terminal."""

import asyncio
import shlex
import time
from contextlib import asynccontextmanager
from functools import wraps

from textual._context import visible_screen_stack
from textual.events import Key
from textual.keys import _character_to_key

from tsterm.analysis.opening import open_series
from tsterm.spec.arguments import from_words
from tsterm.tui.app import Dashboard
from tsterm.tui.state.last_analysis import Place

AIRLINE = "sample:air --log --order 0,1,1 --seasonal 0,1,1"
_CHARACTERS = {"space": " ", "enter": "\r", "tab": "\t"}


def run_async(test):
    @wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


def dashboard(line="", **keywords):
    spec = from_words(shlex.split(line)) if isinstance(line, str) else line
    return Dashboard(Place(spec), open_series(spec.data), **keywords)


async def until(holds, seconds=30):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "It never came about."
        await asyncio.sleep(0.002)


def strips_of(app):
    """Render the top screen, with what shows through it from those below."""
    visible_screen_stack.set(app._background_screens)
    return app.screen._compositor.render_strips()


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def spec(self):
        return self.app.session.spec

    @property
    def lines(self):
        """What is on screen, dialogs included."""
        return [strip.text for strip in strips_of(self.app)]

    @property
    def text(self):
        return "\n".join(self.lines)

    def send(self, *keys):
        """Queue keys all at once, as a fast typist or a slow link does."""
        for key in keys:
            if len(key) == 1:
                self.app.post_message(Key(_character_to_key(key), key))
            else:
                self.app.post_message(Key(key, _CHARACTERS.get(key)))

    async def tap(self, *keys):
        """Press keys, and wait for the screen but not for the results."""
        self.send(*keys)
        taken = asyncio.Event()
        self.app.call_later(taken.set)
        await until(lambda: taken.is_set() and not self.app.taking_keys)

    async def press(self, *keys):
        await self.tap(*keys)
        await self.settle()

    async def settle(self):
        app = self.app
        for _ in range(2):
            await until(lambda: not app.session.busy and app.dashboard.is_current)
            await self.pilot._wait_for_screen()

    async def command(self, words, *then):
        """Run a command through the palette."""
        await self.press("ctrl+p", *words, "enter", *then)


@asynccontextmanager
async def using(app="", size=(120, 40), settled=True):
    app = app if isinstance(app, Dashboard) else dashboard(app)
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        if settled:
            await user.settle()
        yield user
