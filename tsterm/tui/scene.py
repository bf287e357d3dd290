"""The whole screen as rows of cells, put together from the session and the desk."""

from typing import Any

from tsterm.errors import DataError
from tsterm.render.look import Row
from tsterm.render.prose import wrap
from tsterm.tui import footer, pages
from tsterm.tui.desk import Desk, Placed
from tsterm.tui.header import header
from tsterm.tui.keymap import Keymap
from tsterm.tui.layouts import LEAST_SIZE
from tsterm.tui.pane import Setting
from tsterm.tui.session import Session
from tsterm.tui.spans import Span, Spans, painted, spread
from tsterm.views.shapes import Sentence


class Scene:
    """Holds on to old results until new ones come, so that nothing is ever blank."""

    def __init__(self, session: Session, desk: Desk, keymap: Keymap) -> None:
        self.session, self.desk, self.keymap = session, desk, keymap
        self.chrome: dict[int, Spans] = {}
        """The lines around the panes as they were last drawn, by their distance from the top."""
        self._remarks: dict[str, Any] = {}
        self._nothing = DataError(
            "No series is loaded.", f"Press {keymap.label('open')} to open one."
        )

    def rows(self, slow: bool) -> list[Row]:
        """Once the wait is `slow`, drafts are shown and what is out of date is dimmed.

        Before that, a pane changes once, from the old result to the new, without a flicker.
        """
        (width, height), look = self.desk.size, self.desk.look
        if width < LEAST_SIZE[0] or height < LEAST_SIZE[1]:
            return self._too_small()
        rows: list[Row] = [[] for _ in range(height)]
        focus = self.desk.focus
        for placed in sorted(self.desk.placed, key=lambda placed: placed.region.x):
            lines = self._pane(placed, focus.pane is placed.pane, slow)
            for y, line in enumerate(lines, placed.region.y):
                rows[y] += line
        top = header(self.session, self._verdicts(slow), self.desk.page, width, look)
        bottom = [*self._message(slow), footer.hints(self._hints(), self.keymap, width, look)]
        self.chrome = dict(enumerate(top)) | dict(enumerate(bottom, height - len(bottom)))
        for y, spans in self.chrome.items():
            rows[y] = painted(spans, look, "surface" if y in (0, height - 1) else "background")
        return rows

    def _pane(self, placed: Placed, focused: bool, slow: bool) -> list[Row]:
        pane, results = placed.pane, self.session.results
        latest, listed = self.session.latest(pane.view), pane.view in pages.LISTED
        done = listed or (results and results.job(pane.view).done)
        if latest and (slow or done or pane.content is None):
            pane.take(latest)
        if results is None and not (listed or self.session.loading or self.session.follows):
            pane.take(self._nothing)
        waiting = slow and not latest
        _, _, width, height = placed.region
        key = self.keymap.label("next_view")
        return pane.lines(
            Setting(width, height, self.desk.look, focused, waiting, placed.others, key)
        )

    def _remark(self, name: str, slow: bool) -> tuple[Any, bool]:
        """Return the latest of a remark, if any, and whether it should look out of date."""
        job = self.session.results and self.session.results.job(name)
        if job and job.done:
            self._remarks[name] = None if isinstance(job.result, Exception) else job.result
        return self._remarks.get(name), slow and not (job and job.done)

    def _verdicts(self, slow: bool) -> list[Sentence]:
        verdicts = []
        for name, doing in (("residuals", "checking…"), ("verdict", "backtesting…")):
            said, stale = self._remark(name, slow)
            if stale:
                # A verdict on another model would mislead, even dimmed.
                going = self.session.headline and not self.session.cancelled
                said = self._remarks[name] = Sentence(doing, "muted") if going else None
            verdicts += [said] if said else []
        return verdicts

    def _message(self, slow: bool) -> list[Spans]:
        session, width, look = self.session, self.desk.size[0], self.desk.look
        pieces, stale = self._remark("advice", slow)
        lines = footer.notice(session.notice, width, look) if session.notice else []
        line = footer.activity(session, self.keymap, slow, look)
        if not (line or lines or pieces is None or self.desk.on_watchlist):
            line = footer.advice(pieces, self.keymap, stale, width, look)
        return [*lines, spread(line, [], width, look)] if line or not lines else lines

    def _hints(self) -> list[footer.Hint]:
        focus = self.desk.focus
        hints = list(pages.PAGES[self.desk.page].footer)
        if self.session.shown.seasonal_keys:
            renamed = {"AR": "SAR", "diff": "sdiff", "MA": "SMA", "seasonal": "back"}
            hints = [(names, renamed.get(word, word)) for names, word in hints]
        if self.desk.maximised:
            hints.insert(0, ("maximise", "restore"))
        hints += [("next_pane", "pane")]
        hints += [("adopt", "adopt")] * (focus.pane.view in pages.ADOPTABLE)
        hints += [("zoom_in zoom_out", "zoom")] * bool(focus.pane.drawing.plot)
        return hints + [("maximise", "maximise"), ("numbers", "numbers")] * (
            not self.desk.maximised
        )

    def _too_small(self) -> list[Row]:
        (width, height), look = self.desk.size, self.desk.look
        text = "Please enlarge the terminal to {}×{}: it is {}×{}."
        said = wrap(look.text(text.format(*LEAST_SIZE, width, height)), max(width, 1))
        lines = [*[""] * ((height - len(said)) // 2), *said, *[""] * height]
        self.chrome = {}
        return [painted([Span(line.center(width))], look) for line in lines[:height]]
