"""The whole screen as rows of cells, put together from the session and the workspace."""

from typing import Any

from tsterm.errors import DataError
from tsterm.render.appearance import Row
from tsterm.render.prose import wrap
from tsterm.render.viewport import Viewport
from tsterm.tui.keymap import Keymap
from tsterm.tui.screen import footer, pages
from tsterm.tui.screen.header import Verdicts, header
from tsterm.tui.screen.layouts import LEAST_SIZE
from tsterm.tui.screen.pane import Frame, Pane
from tsterm.tui.screen.spans import Span, Spans, painted, spread
from tsterm.tui.state import selection
from tsterm.tui.state.session import Session
from tsterm.tui.state.workspace import Placed, Workspace
from tsterm.views.backtest.verdict import Standing
from tsterm.views.diagnose.advice import in_order
from tsterm.views.shapes import Sentence

_SEASONAL_WORDS = {
    "raise_p lower_p": "SAR",
    "raise_d lower_d": "sdiff",
    "raise_q lower_q": "SMA",
    "seasonal": "back",
}


class Compositor:
    """Holds on to old results until new ones come, so that nothing is ever blank."""

    def __init__(self, session: Session, workspace: Workspace, keymap: Keymap) -> None:
        self.session, self.workspace, self.keymap = session, workspace, keymap
        self.chrome: dict[int, Spans] = {}
        """The lines around the panes as they were last drawn, by their distance from the top."""
        self._statuses: dict[str, Any] = {}
        self._nothing = DataError(
            "No series is loaded.", f"Press {keymap.label('open')} to open one."
        )

    def rows(self, slow: bool) -> list[Row]:
        """Once the wait is `slow`, drafts are shown and what is out of date is dimmed.

        Before that, a pane changes once, from the old result to the new, without a flicker.
        """
        (width, height), appearance = self.workspace.size, self.workspace.appearance
        if width < LEAST_SIZE[0] or height < LEAST_SIZE[1]:
            return self._too_small()
        rows: list[Row] = [[] for _ in range(height)]
        top = header(self.session, self._verdicts(slow), self.workspace.page, width, appearance)
        # The room that a pane gets may depend on what it shows, so that comes first.
        for placed in self.workspace.placed:
            self._update(placed.pane, slow)
        focus = self.workspace.focus
        for placed in sorted(self.workspace.placed, key=lambda placed: placed.region.x):
            verdict = top.left_out if placed.pane.view == pages.FORECAST else None
            lines = self._pane(placed, focus.pane is placed.pane, slow, verdict)
            for y, line in enumerate(lines, placed.region.y):
                rows[y] += line
        bottom = [
            *self._message(slow),
            footer.hints(tuple(self._hints()), self.keymap, width, appearance),
        ]
        self.chrome = dict(enumerate(top.lines)) | dict(enumerate(bottom, height - len(bottom)))
        for y, spans in self.chrome.items():
            rows[y] = painted(
                spans, appearance, "surface" if y in (0, height - 1) else "background"
            )
        return rows

    def _update(self, pane: Pane, slow: bool) -> None:
        results = self.session.results
        latest, listed = self.session.latest(pane.view), pane.view in pages.LISTED
        done = listed or (results and results.job(pane.view).done)
        if latest and (slow or done or pane.content is None):
            pane.take(latest)
        if results is None and not (listed or self.session.loading or self.session.follows):
            pane.take(self._nothing)

    def _pane(
        self, placed: Placed, focused: bool, slow: bool, verdict: Sentence | None
    ) -> list[Row]:
        pane = placed.pane
        waiting = slow and not self.session.latest(pane.view)
        _, _, width, height = placed.region
        key = self.keymap.label("next_view")
        return pane.lines(
            Frame(
                width,
                height,
                self.workspace.appearance,
                focused,
                waiting,
                placed.others,
                key,
                verdict,
            )
        )

    def _status(self, name: str, slow: bool) -> tuple[Any, bool]:
        """Return the latest of a status job, if any, and whether it should look out of date."""
        job = self.session.results and self.session.results.job(name)
        if job and job.done:
            self._statuses[name] = None if isinstance(job.result, Exception) else job.result
        return self._statuses.get(name), slow and not (job and job.done)

    def _verdicts(self, slow: bool) -> Verdicts:
        verdicts = []
        for name, doing in (("residuals", "checking…"), ("verdict", "backtesting…")):
            said, stale = self._status(name, slow)
            if stale:
                # A verdict on another model would mislead, even dimmed.
                going = self.session.summary and not self.session.cancelled
                said = self._statuses[name] = Standing(Sentence(doing, "muted")) if going else None
            verdicts.append(said)
        return Verdicts(*verdicts)

    def _message(self, slow: bool) -> list[Spans]:
        session, width, appearance = self.session, self.workspace.size[0], self.workspace.appearance
        pieces, stale = self._status("advice", slow)
        lines = footer.notice(session.notice, width, appearance) if session.notice else []
        line = footer.activity(session, self.keymap, slow, appearance)
        if not (line or lines or pieces is None or self.workspace.on_watchlist):
            record, awaited = self._status("track record", slow)
            pieces = in_order(pieces, [] if awaited else record or [])
            # "No advice" waits for the backtest.
            stale = stale or (not pieces and (awaited or record is None))
            line = footer.advice(pieces, self.keymap, stale, width, appearance)
        return [*lines, spread(line, [], width, appearance)] if line or not lines else lines

    def _hints(self) -> list[footer.Hint]:
        """Return the keys to show, the most useful first."""
        pane = self.workspace.focus.pane
        hints = list(pages.PAGES[self.workspace.page].footer)
        if self.session.shown.seasonal_keys:
            hints = [(names, _SEASONAL_WORDS.get(names, word)) for names, word in hints]
        hints.append(("next_pane", "pane"))
        if does := selection.enter_does(pane):
            untouched = pane.viewport == Viewport()
            hints.insert(len(hints) if untouched else 0, ("adopt", does))
        elif pane.drawing.selects_rows:
            hints.insert(0, ("down", "pick a row"))
        elif selection.has_actions_along(pane):
            hints.insert(0, ("left right", "pick a time"))
        if pane.drawing.plot:
            hints.append(("zoom_in zoom_out", "zoom"))
        if self.workspace.maximised:
            return [("maximise", "restore"), *hints]
        return [*hints, ("maximise", "maximise"), ("numbers", "numbers")]

    def _too_small(self) -> list[Row]:
        (width, height), appearance = self.workspace.size, self.workspace.appearance
        text = "Please enlarge the terminal to {}×{}: it is {}×{}."
        said = wrap(appearance.text(text.format(*LEAST_SIZE, width, height)), max(width, 1))
        lines = [*[""] * ((height - len(said)) // 2), *said, *[""] * height]
        self.chrome = {}
        return [painted([Span(line.center(width))], appearance) for line in lines[:height]]
