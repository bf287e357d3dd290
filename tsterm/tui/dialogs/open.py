"""Open anything: a file, a sample, a recent source or a ticker, with a look at it first."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, OptionList

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.opening import open_series
from tsterm.render.appearance import Appearance
from tsterm.sources.files.read import FileContents, contents
from tsterm.sources.recents import recents
from tsterm.sources.registry import is_file, symbol_of
from tsterm.sources.samples import SAMPLES
from tsterm.spec.data import DataSpec
from tsterm.tui.dialogs.controls import Chooser, Preview
from tsterm.tui.dialogs.dialog import Dialog, box, entry
from tsterm.tui.dialogs.places import Offer, offers
from tsterm.tui.jobs.background import in_background
from tsterm.tui.state.session import explain
from tsterm.views.model.series import raw
from tsterm.views.shapes import Column, Part, Sentence, Table

PAUSE = 0.08
"""Seconds that the cursor rests on something before it is read."""
LARGE = 20_000_000
"""Bytes from which a file is previewed only once its whole name is typed."""
NAME_WIDTH = 60
KEYS = "↑↓ move · tab complete, next field · enter open · esc close"
NOTHING = "Nothing here has that name. Type a path, a sample's name, or a ticker in capitals."


@dataclass(frozen=True)
class SourcePreview:
    parts: tuple[Part, ...]
    found: FileContents = field(default_factory=FileContents)


class OpenDialog(Dialog[DataSpec]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("up", "list('cursor_up')"),
        ("down", "list('cursor_down')"),
        ("pageup", "list('page_up')"),
        ("pagedown", "list('page_down')"),
        ("tab", "complete"),
        ("enter", "open"),
    ]
    DEFAULT_CSS = """
    OpenDialog .box { width: 100; height: 32; }
    OpenDialog OptionList { height: 2fr; margin-bottom: 1; scrollbar-size-vertical: 1; }
    OpenDialog Horizontal { height: 1; }
    OpenDialog Chooser { width: 1fr; }
    OpenDialog Preview { height: 3fr; }
    """

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance, self._recent = appearance, recents()
        self._offers: list[Offer] = []
        self._offer: Offer | None = None
        self._at: int | None = None
        self._needs_series = False
        self.waiting = False
        """Whether a preview is on its way."""
        self._entry = entry(placeholder="A path, a sample, or a TICKER")
        self._list, self._preview = OptionList(), Preview(appearance)
        self._list.can_focus = False
        self._choosers = {name: Chooser(name, appearance) for name in ("sheet", "column", "series")}

    def compose(self) -> ComposeResult:
        choosers = Horizontal(*self._choosers.values())
        yield box("Open", KEYS, self._entry, self._list, choosers, self._preview)

    def on_mount(self) -> None:
        self._narrow("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value)

    def on_input_submitted(self) -> None:
        self.action_open()

    def on_option_list_option_highlighted(self) -> None:
        self._follow_cursor()

    def on_option_list_option_selected(self) -> None:
        self.action_open()

    def on_chooser_changed(self) -> None:
        assert self._offer is not None
        chooser, source = self.focused, self._offer.source
        if chooser is self._choosers["sheet"]:
            source = DataSpec(source.location, sheet=chooser.value)
        elif chooser is self._choosers["column"]:
            source = replace(source, column=chooser.value)
        else:
            source = replace(source, series=self._choosers["series"].value)
        self._start_preview(self._offer._replace(source=source))

    async def action_list(self, action: str) -> None:
        self._entry.focus()
        await self._list.run_action(action)
        self._follow_cursor()

    def action_complete(self) -> None:
        """Type out the highlighted name; once typed, go on to the sheet, column and series."""
        location = self._offer.source.location if self._offer else self._entry.value
        if self._entry.has_focus and self._entry.value != location:
            self._entry.value, self._entry.cursor_position = location, len(location)
        else:
            self.focus_next()

    def action_open(self) -> None:
        if self._offer and self._offer.kind == "folder":
            self.action_complete()
        elif self._needs_series:
            self._choosers["series"].focus().action_search()
        elif self._offer:
            self.dismiss(self._offer.source)

    def _narrow(self, typed: str) -> None:
        self._offers, self._at = offers(typed, self._recent), -1
        self._list.set_options(map(self._line, self._offers))
        self._list.highlighted = 0 if self._offers else None
        self._follow_cursor()

    def _line(self, offer: Offer) -> Content:
        name = self._appearance.text(offer.source.location)
        if len(name) > NAME_WIDTH:
            name = "..." + name[3 - NAME_WIDTH :]
        about = (f"  {self._appearance.text(offer.about)}", "dim")
        return Content.assemble((f" {offer.kind:<7} ", "dim"), name.ljust(15), about)

    def _follow_cursor(self) -> None:
        if (at := self._list.highlighted) != self._at:
            self._at = at
            self._offer_choices(FileContents(), None)
            self._preview.show(*([Sentence(NOTHING, "warn")] if at is None else []))
            self._start_preview(None if at is None else self._offers[at])

    def _offer_choices(self, found: FileContents, series: str | None) -> None:
        self._choosers["sheet"].offer(found.sheets, found.sheet or self._choosers["sheet"].value)
        self._choosers["column"].offer(found.columns, found.column)
        self._choosers["series"].offer(found.series, series)
        self._needs_series = _needs_series(found, series)

    def _start_preview(self, offer: Offer | None) -> None:
        self._offer, self.waiting = offer, offer is not None
        self._needs_series = False
        if offer is None:
            return
        asked = self._entry.value == offer.source.location

        def show(preview: SourcePreview | Exception) -> None:
            if isinstance(preview, Exception):
                preview = SourcePreview((Sentence(explain(preview), "bad"),))
            if self._offer is offer:
                self.waiting = False
                self._preview.show(*preview.parts)
                self._offer_choices(preview.found, offer.source.series)

        def start() -> None:
            if self._offer is offer:
                in_background(self.call_later, lambda: _preview_of(offer, asked), show)

        self.set_timer(PAUSE, start)


def _preview_of(offer: Offer, asked: bool) -> SourcePreview:
    """Read what can be read without the network."""
    source, location = offer.source, offer.source.location
    if offer.kind == "folder":
        return SourcePreview((Sentence("Enter lists this folder.", "muted"),))
    if symbol := symbol_of(location):
        return SourcePreview((Sentence(f"Enter fetches {symbol} from Yahoo Finance.", "muted"),))
    if not is_file(location):
        series, sample = open_series(source), SAMPLES.get(location.removeprefix("sample:"))
        text = f"{sample.about}. From {sample.credit}." if sample else series.name
        return SourcePreview((Sentence(text, "muted"), *raw(Analysis(series)).parts))
    if (size := Path(location).expanduser().stat().st_size) > LARGE and not asked:
        return SourcePreview((Sentence(f"{size / 1e6:,.0f} MB. Tab previews it.", "muted"),))
    found = contents(source)
    if _needs_series(found, source.series):
        found = replace(found, problem=f"It holds {len(found.series):,} series. Enter lists them.")
    return SourcePreview(_first_rows(found), found)


def _needs_series(found: FileContents, chosen: str | None) -> bool:
    return bool(found.problem) and len(found.series) > 1 and chosen is None


def _first_rows(found: FileContents) -> tuple[Part, ...]:
    dated = f"dated by {found.time_column}" if found.time_column else "undated"
    summary = Sentence(f"{found.rows:,} rows. Takes {found.column}, {dated}.", "good")
    taken = (found.column, found.time_column)
    columns = tuple(Column(name, optional=name not in taken) for name in found.header)
    rows = (Table(columns, found.preview),) if found.preview else ()
    return (Sentence(found.problem, "warn") if found.problem else summary, *rows)
