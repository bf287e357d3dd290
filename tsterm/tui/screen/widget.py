"""The widget that shows the panes, repaints only what changed, and takes the mouse."""

from asyncio import TimerHandle, get_running_loop
from collections.abc import Awaitable, Callable
from itertools import zip_longest

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tsterm.render.appearance import Row
from tsterm.tui.screen.compositor import Compositor
from tsterm.tui.screen.pages import LIST, VIEWS
from tsterm.tui.screen.pane import Frame
from tsterm.tui.screen.spans import clicked
from tsterm.tui.state import selection
from tsterm.tui.state.workspace import Placed


class DashboardWidget(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "DashboardWidget { width: 100%; height: 100%; }"

    def __init__(self, compositor: Compositor, run: Callable[[str], Awaitable[None]]) -> None:
        """`run` carries out the command of a given name."""
        super().__init__()
        self.auto_links = False
        self.compositor, self.workspace, self._command = compositor, compositor.workspace, run
        self.rows: list[Row] = []
        self._strips: list[Strip] = []
        self._due: TimerHandle | None = None
        self._opened = False

    @property
    def is_current(self) -> bool:
        """Whether it shows all that the session knows."""
        return self._opened and self._due is None

    def repaint(self, delay: float = 0.0) -> None:
        """Paint within `delay` seconds. All the news until then costs one paint."""
        loop = get_running_loop()
        if self._due is None or loop.time() + delay < self._due.when():
            if self._due:
                self._due.cancel()
            self._due = loop.call_later(delay, self.call_next, self._paint)

    def render_lines(self, crop: Region) -> list[Strip]:
        """The rows are complete, so Textual's styling of each line is skipped."""
        strips = [*self._strips[crop.y : crop.bottom], *[Strip([])] * crop.height][: crop.height]
        for line_filter in self.get_line_filters():
            strips = [strip.apply_filter(line_filter, self.styles.background) for strip in strips]
        style = self.rich_style
        return [strip.crop_extend(crop.x, crop.right, style) for strip in strips]

    def on_resize(self) -> None:
        self.workspace.size = self.size
        self._paint()
        self.call_after_refresh(self._open)

    def _open(self) -> None:
        """Start the work only once the first frame is out, since its imports would hold that up."""
        self._opened = True
        self._paint()

    def track(self) -> None:
        """Bring the watchlist's selection and its pane into step, if the page is open."""
        if self.workspace.on_watchlist:
            watchlist, pane = self.compositor.session.watchlist, self.workspace.panes[LIST]
            pane.viewport = watchlist.track(pane.viewport)
            pane.take(watchlist.section)

    def _paint(self) -> None:
        session = self.compositor.session
        self.workspace.take(session.analysis)
        if self._opened:
            session.work_on([placed.pane.view for placed in self.workspace.placed])
        self.track()
        if self._due:
            self._due.cancel()
        self._due = None
        patience = session.patience
        if patience > 0 and (session.busy or session.cancelled):
            self.repaint(patience)
        self._show(self.compositor.rows(slow=patience <= 0))

    def _show(self, rows: list[Row]) -> None:
        strips, changes = [], []
        for y, (row, old) in enumerate(zip_longest(rows, self.rows[: len(rows)])):
            if row == old:
                strips.append(self._strips[y])
            else:
                strips.append(Strip(Segment.simplify(row)))
                start, stop = _changed(row, old or [], self.size.width)
                changes.append(Region(start, y, stop - start, 1))
        self.rows, self._strips = rows, strips
        if changes:
            self.refresh(*changes)

    async def on_click(self, event: events.Click) -> None:
        appearance, placed = self.workspace.appearance, self._under(event)
        self.compositor.session.notice = None
        if event.y in self.compositor.chrome:
            target = clicked(self.compositor.chrome[event.y], event.x, appearance)
        elif placed is None:
            target = ""
        elif event.y == placed.region.bottom - 1:
            target = clicked(placed.pane.foot, event.x - placed.region.x, appearance)
        else:
            inside = event.y > placed.region.y and selection.enter_does(placed.pane)
            target = "" if event.chain != 2 else "adopt" if inside else "maximise"
        if target in VIEWS:
            self.workspace.show(target)
        elif target:
            await self._command(target)
        self.repaint()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if placed := self._under(event):
            self.workspace.show(placed.pane.view)
            self._point(placed, event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        """Dragging carries the cursor along."""
        if event.button and (placed := self._under(event)):
            self._point(placed, event)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(event, -1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(event, +1)

    def _wheel(self, event: events.MouseEvent, direction: int) -> None:
        """Scroll a pane that overflows; zoom a plot about the pointer, or pan it with shift."""
        if placed := self._under(event):
            if (drawing := self.workspace.drawing(placed)).scroll_extent:
                placed.pane.viewport = drawing.scrolled(2 * direction)
            elif event.shift:
                placed.pane.viewport = drawing.panned(0.1 * direction)
            elif drawing.plot:
                self._point(placed, event)
                placed.pane.viewport = self.workspace.drawing(placed).zoomed(1.25**direction)
            self.repaint()

    def _under(self, event: events.MouseEvent) -> Placed | None:
        if not self.compositor.chrome or event.y in self.compositor.chrome:
            return None
        return next((p for p in self.workspace.placed if p.region.contains(event.x, event.y)), None)

    def _point(self, placed: Placed, event: events.MouseEvent) -> None:
        x, y, width, height = placed.region
        if y < event.y < y + height - 1:
            column = event.x - x - Frame(width, height, self.workspace.appearance).inset
            placed.pane.viewport = self.workspace.drawing(placed).clicked(column, event.y - y - 1)
        self.repaint()


def _changed(row: Row, old: Row, width: int) -> tuple[int, int]:
    """Return the columns between the segments that two rows share at either end."""
    if Segment.get_line_length(old) != width:
        return 0, width
    start, stop = _shared(row, old), width - _shared(row[::-1], old[::-1])
    return (start, stop) if start < stop else (0, width)


def _shared(row: Row, old: Row) -> int:
    cells = 0
    for segment, before in zip(row, old, strict=False):
        if segment != before:
            break
        cells += segment.cell_length
    return cells
