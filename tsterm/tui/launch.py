"""From the command line to the dashboard, and back to a clean terminal."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NoReturn

from tsterm import faults
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.opening import open_dataset, open_series
from tsterm.data.series import Series
from tsterm.errors import DataError, ModelError, UsageError
from tsterm.sources.registry import is_file, symbol_of
from tsterm.spec.spec import Spec
from tsterm.tui.app import Dashboard
from tsterm.tui.state import last_analysis
from tsterm.tui.state.last_analysis import Place
from tsterm.tui.state.preferences import read_preferences
from tsterm.tui.state.session import validate

if TYPE_CHECKING:
    from tsterm.tui.jobs.following import Following

SWITCH_SECONDS = 0.001
"""How long a search may keep the GIL from the UI thread. Python's default is five times this."""


def run(
    specs: Sequence[Spec],
    *,
    resume: bool = False,
    follow: bool = False,
    theme: str | None = None,
    ascii: bool = False,
    debug: bool = False,
) -> NoReturn:
    """Open the first Spec, with all of them on the watchlist, and end the process on quitting.

    A file or a model that cannot be used raises before the screen is taken over.
    """
    last = None
    try:
        last = last_analysis.recall()
    except DataError:
        if resume:
            raise
    place = last if resume and last else Place(specs[0], tuple(specs))
    preferences = read_preferences(theme, ascii, last.theme if last else None)
    follow = follow or place.follows
    following = _follow(place.spec) if follow else None
    place, series = (place, None) if follow else read_first(place)
    _take_terminal()
    app = Dashboard(place, series, preferences, following)
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.freeze()  # The modules never become garbage, and scanning them would stall a key.
    asyncio.run(_serve(app))
    if debug:
        print(*faults.traces, sep="\n", end="", file=sys.stderr)
    sys.stdout.flush()
    sys.stderr.flush()
    # An orderly exit would wait for the fits in progress, and then take a second to unload numba.
    os._exit(app.return_code or 0)


def read_first(place: Place) -> tuple[Place, Series | None]:
    """Read what is at hand. A ticker is left to load behind the screen.

    A panel from which no series was picked opens on the watchlist, with its first row current.
    """
    source = place.spec.data
    if symbol_of(source.location) is not None:
        return place, None
    is_whole = is_file(source.location) and not source.series
    if is_whole and (source.by or source.key_columns) and (first := _first_of_panel(place)):
        return first
    try:
        series = open_series(source)
    except DataError:
        if is_whole and (first := _first_of_panel(place)):
            return first
        raise
    validate(Analysis(series, place.spec))
    return place, series


def _first_of_panel(place: Place) -> tuple[Place, Series] | None:
    dataset = open_dataset(place.spec.data)
    for item in dataset.items if dataset.key_names else ():
        spec = place.spec.varied(series=item.name)
        with suppress(DataError, ModelError):
            validate(Analysis(series := item.load(), spec))
            return replace(place, spec=spec, page=6, is_review=True), series
    return None


def _follow(spec: Spec) -> "Following":
    from tsterm.tui.jobs.following import Following

    return Following(spec.data)


def _take_terminal() -> None:
    """Textual reads keys from descriptor 0 and draws on 2, and either may have been redirected."""
    if not os.isatty(2):
        os.dup2(1, 2)
    if not os.isatty(0):
        try:
            os.dup2(_open_keyboard(), 0)
        except OSError as error:
            cause = f"The keyboard cannot be reached: {error.strerror}."
            raise UsageError(cause, "Use a command, such as tsterm forecast.") from error


def _open_keyboard() -> int:
    if sys.platform == "win32":
        return os.open("CONIN$", os.O_RDWR)
    return os.open(os.ttyname(1), os.O_RDONLY | os.O_NOCTTY)


async def _serve(app: Dashboard) -> None:
    # Windows has no such signals: ctrl+c arrives as a key, and a closed console ends the process.
    if sys.platform != "win32":
        _exit_on_signals(app)
    await app.run_async(mouse=app.preferences.mouse)


def _exit_on_signals(app: Dashboard) -> None:
    def hang_up() -> None:
        """If the terminal is gone there is none to restore, and writing to it could block."""
        if os.isatty(1):
            return app.exit(return_code=128 + signal.SIGHUP)
        app.remember()
        os._exit(128 + signal.SIGHUP)

    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGQUIT):
        loop.add_signal_handler(number, app.exit, None, 128 + number)
    loop.add_signal_handler(signal.SIGHUP, hang_up)
