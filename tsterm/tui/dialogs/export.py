"""Take the work away: a table, a figure, the screen, a report or a script."""

import os.path
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import OptionList, Static

from tsterm.analysis.analysis import Analysis
from tsterm.engine.progress import Progress
from tsterm.errors import DataError, UsageError
from tsterm.export.answer import Answer, answer, table_of
from tsterm.export.documents import DOCUMENTS, command_line
from tsterm.export.endings import form_of
from tsterm.export.files import FileExists, check_target, save
from tsterm.export.forms import WRITERS
from tsterm.export.records import to_csv, to_json
from tsterm.export.streams import STREAMS
from tsterm.render.appearance import Appearance
from tsterm.tui.dialogs.dialog import Dialog, box, entry
from tsterm.tui.jobs.background import in_background
from tsterm.tui.screen.pages import LIST, PREVIEW, VIEWS
from tsterm.tui.state.session import explain
from tsterm.tui.watchlist.review import Watchlist
from tsterm.tui.watchlist.sources import WatchlistSource
from tsterm.tui.watchlist.work import exported
from tsterm.views.shapes import Chart, Heat, Section, Table

FORECAST = "forecast.numbers"
MOST_COPIED = 70_000
"""Bytes. Terminals drop, without a word, an OSC 52 sequence much longer than this makes."""
_FOR_MANAGERS = {
    "xlsx": "Excel workbook: the forecast, its totals and a chart",
    "html": "Report for a manager, as a web page",
}
_OF_WATCHLIST = {
    "xlsx": "Every row's forecast, with the choices made on it",
    "html": "Report on all the rows, as a web page",
}
KEYS = "↑↓ move · enter save · ^y copy · esc close"


class Export(NamedTuple):
    label: str
    file: str
    """The end of its default name."""
    write: Callable[[Analysis], str | bytes]
    table: Callable[[Analysis], Table] | None = None
    """Set for a table, which can also be JSON."""
    sections: tuple[Section, ...] = ()
    """Set for a figure, which is a PNG or an SVG."""
    in_form: Callable[[str, Analysis], bytes] | None = None
    """Set for the forecasts of the whole watchlist, which take the form of the file's ending."""
    is_of_list: bool = False


class ExportDialog(Dialog[str]):
    """Dismisses with a sentence that says what was done."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("up", "list('cursor_up')"),
        ("down", "list('cursor_down')"),
        ("tab", "switch_format"),
        ("ctrl+y", "copy"),
        ("ctrl+o", "overwrite"),
    ]
    DEFAULT_CSS = """
    ExportDialog OptionList { height: auto; max-height: 15; margin-bottom: 1; }
    ExportDialog OptionList { scrollbar-size-vertical: 1; }
    ExportDialog Static { height: 3; margin-top: 1; }
    """

    def __init__(
        self,
        analysis: Analysis,
        sections: Mapping[str, object],
        svg: str,
        appearance: Appearance,
        watchlist: Watchlist | None = None,
    ) -> None:
        """`sections` are what the views in sight show, and `svg` is the screen under this."""
        super().__init__()
        self._analysis = replace(analysis, progress=Progress(lambda: not self.is_attached))
        self._appearance, self._exports = appearance, _exports(sections, svg, watchlist)
        self._sources = (
            [each.opened.data.location for each in watchlist.sources] if watchlist else []
        )
        self._stem = re.sub(r"\W+", "-", analysis.series.name.lower())[:40].strip("-") or "series"
        self._threatened: Path | None = None
        self.waiting = False
        self._entry, self._note = entry(), Static(markup=False)
        self._list = OptionList(*(Content(f" {appearance.text(e.label)}") for e in self._exports))
        self._list.can_focus = False

    @property
    def _export(self) -> Export:
        return self._exports[self._list.highlighted or 0]

    @property
    def _path(self) -> Path:
        return Path(os.path.expanduser(self._entry.value.strip()))  # noqa: PTH111

    def compose(self) -> ComposeResult:
        yield box("Export", KEYS, self._list, self._entry, self._note)

    def on_mount(self) -> None:
        self._list.highlighted = 0

    def on_option_list_option_highlighted(self) -> None:
        """Name the file after the export, in the folder that was typed."""
        folder, slash, _ = self._entry.value.rpartition(os.sep)
        stem = "" if self._export.is_of_list else f"{self._stem}-"
        self._rename(f"{folder}{slash}{stem}{self._export.file}")

    def on_input_changed(self) -> None:
        self._threatened = None
        if self._export.table:
            self._say("Tab switches between CSV and JSON.")
        elif self._export.in_form:
            self._say("The ending picks the form: .xlsx, .html, .csv, .json or .parquet.")
        elif self._export.sections:
            self._say("Tab switches between PNG and SVG.")
        elif self._export.write is DOCUMENTS["command"].write:
            self._say(command_line(self._analysis.spec))
        else:
            self._say("Enter saves it under this name.")

    def on_input_submitted(self) -> None:
        self._save(overwrite=False)

    async def action_list(self, action: str) -> None:
        await self._list.run_action(action)

    def action_switch_format(self) -> None:
        if self._export.table:
            stem = re.sub(r"(?i)\.(csv|json)$", "", self._entry.value.strip())
            self._rename(stem + (".csv" if self._is_json() else ".json"))
        elif self._export.sections:
            stem = re.sub(r"(?i)\.(png|svg)$", "", self._entry.value.strip())
            self._rename(stem + (".png" if self._is_svg() else ".svg"))

    def action_overwrite(self) -> None:
        if self._threatened == self._path:
            self._save(overwrite=True)

    def action_copy(self) -> None:
        write = self._writer()

        def work() -> str:
            if isinstance(text := write(), bytes):
                raise DataError("A terminal's clipboard takes only text.", "Save it instead.")
            if len(text.encode(errors="replace")) > MOST_COPIED:
                raise DataError("This is too long for a terminal's clipboard.", "Save it instead.")
            return text

        self._start(work, self._copy)

    def _copy(self, text: str) -> None:
        self.app.copy_to_clipboard(text)
        self.dismiss("Sent to the clipboard. If nothing pastes (as in default tmux), save a file.")

    def _save(self, overwrite: bool) -> None:
        path, write, source = self._path, self._writer(), self._analysis.spec.data.location

        def work() -> str:
            for each in (source, *self._sources):
                check_target(path, overwrite, each)
            text = write()
            self._analysis.progress.check()
            save(path, text, overwrite, source)
            return f"Saved {path.absolute()}."

        self._start(work, self._close)

    def _close(self, said: str) -> None:
        self.dismiss(said)

    def _writer(self) -> Callable[[], str | bytes]:
        if self._export.in_form:
            return lambda: _by_ending(self._export, self._path, self._analysis)
        if self._export.sections and self._is_svg():
            return partial(_figure, "svg", self._export.sections, self._analysis)
        if (table := self._export.table) and self._is_json():
            return lambda: to_json(table(self._analysis))
        if table and self._path.suffix.lower() != ".csv":
            return lambda: _table_by_ending(table(self._analysis), self._path)
        return partial(self._export.write, self._analysis)

    def _is_svg(self) -> bool:
        return self._path.suffix.lower() == ".svg"

    def _is_json(self) -> bool:
        return self._path.suffix.lower() == ".json"

    def _start(self, work: Callable[[], str], then: Callable[[str], None]) -> None:
        """Work on a thread, since a report waits for a backtest. Closing the dialog abandons it."""

        def finish(result: str | Exception) -> None:
            self.waiting = False
            if isinstance(result, FileExists):
                self._threatened = self._path
                self._say(f"{result.cause} Press ctrl+o to overwrite it, or rename.", True)
            elif isinstance(result, Exception):
                self._say(explain(result), True)
            else:
                then(result)

        if not self.waiting:
            self.waiting = True
            self._say("Working. Esc cancels.")
            in_background(self.call_later, work, finish)

    def _rename(self, name: str) -> None:
        self._entry.value, self._entry.cursor_position = name, len(name)

    def _say(self, text: str, refusal: bool = False) -> None:
        self._note.update(self._appearance.text(text))
        self._note.set_classes("refusal" if refusal else "muted")


def self_contained(svg: str) -> str:
    """Drop Rich's links to a font host, which would learn of everyone who views the picture."""
    return re.sub(r"(?m)^\s*(@font-face \{[^}]*\}|<!--.*-->)", "", svg)


def _exports(sections: Mapping[str, object], svg: str, watchlist: Watchlist | None) -> list[Export]:
    titles = {FORECAST: "Forecast"} | {
        view: section.title
        for view, section in sections.items()
        if isinstance(section, Section)
        and table_of(section)
        and not view.startswith("forecast.")
        and view != PREVIEW
    }
    tables = [
        Export(
            f"Table: {title}",
            f"{_word(view)}.csv",
            partial(_csv, table),
            table,
            is_of_list=view == LIST,
        )
        for view, title in titles.items()
        for table in [partial(_table, view, sections.get(view))]
    ]
    documents = [Export(d.summary, name + d.suffix, d.write) for name, d in DOCUMENTS.items()]
    screen = Export("This screen, as a picture", "screen.svg", lambda _: svg)
    for_managers = [
        Export(label, f"forecast.{form}", partial(_forecast_as, form))
        for form, label in _FOR_MANAGERS.items()
    ]
    if watchlist is None:
        return [*tables, *for_managers, *_figures(sections), screen, *documents]
    every = [
        Export(label, f"forecasts.{form}", partial(write, form), in_form=write, is_of_list=True)
        for form, label in _OF_WATCHLIST.items()
        for write in [partial(_all_forecasts, watchlist.sources)]
    ]
    if watchlist.elsewhere:  # The analysis is not that of the selected row.
        return [*tables[1:], *every, *_figures(sections), screen]
    return [*tables, *every, *for_managers, *_figures(sections), screen, *documents]


def _forecast_as(form: str, analysis: Analysis) -> str | bytes:
    return WRITERS[form](answer([FORECAST], analysis), analysis)


def _all_forecasts(sources: list[WatchlistSource], form: str, analysis: Analysis) -> bytes:
    return exported(sources, form, analysis.progress)


def _by_ending(export: Export, path: Path, analysis: Analysis) -> bytes:
    if (form := form_of(path.name) or "csv") not in STREAMS or export.in_form is None:
        raise UsageError(f"The forecasts cannot be a {path.suffix} file.", "Use another ending.")
    return export.in_form(form, analysis)


def _table_by_ending(table: Table, path: Path) -> str | bytes:
    if (form := form_of(path.name) or "csv") not in WRITERS:
        raise UsageError(f"A table cannot be a {path.suffix} file.", "Use another ending.")
    table = replace(table, rows=list(table.rows))
    return WRITERS[form](Answer((Section("Table", (table,), table),), []), None)


def _figures(sections: Mapping[str, object]) -> list[Export]:
    """Offer each chart in sight. A maximised pane is the only one."""
    return [
        Export(
            f"Figure for a slide: {section.title}",
            f"{_word(view)}.png",
            partial(_figure, "png", (section,)),
            sections=(section,),
        )
        for view, section in sections.items()
        if isinstance(section, Section) and any(isinstance(p, Chart | Heat) for p in section.parts)
    ]


def _figure(kind: str, sections: tuple[Section, ...], analysis: Analysis) -> str | bytes:
    return WRITERS[kind](Answer(sections, []), analysis)


def _word(view: str) -> str:
    return "forecast" if view == FORECAST else VIEWS[view].label.lower().replace(" ", "-")


def _table(view: str, shown: object, analysis: Analysis) -> Table:
    """The watchlist is taken as it stands, since it is of more than this analysis."""
    if view == LIST and isinstance(shown, Section) and shown.table:
        return shown.table
    return answer([view], analysis).table


def _csv(table: Callable[[Analysis], Table], analysis: Analysis) -> str:
    return to_csv(table(analysis))
