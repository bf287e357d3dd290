"""Excel workbooks, in which dates are dates, numbers are numbers and names are text."""

import io
import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import xlsxwriter

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.panel.batch import Batch, BatchResult
from tsterm.analysis.panel.plan import Plan
from tsterm.analysis.totals import can_be_totalled
from tsterm.export.answer import Answer, table_of
from tsterm.export.streams import Stream, clock_rows
from tsterm.views import catalog
from tsterm.views.shapes import Table
from tsterm.views.watchlist import batch as view
from tsterm.wording import printable

MOST_ROWS = 1_048_576
"""Excel's limit. A longer table goes on in another sheet."""
FIRST_DATE = datetime(1900, 3, 1)
"""Excel has no earlier dates that it counts rightly, so those are written as text."""
_SHEETS = {"forecasts": "Forecast", "groups": "Groups", "totals": "Totals", "review": "Review"}
_WIDTHS = {"series": 28, "name": 28, "model": 30, "notes": 60, "period": 22, "options": 30}
_PERCENTS = re.compile(r"error|wape|bias|held.*")
_FORMATS: dict[str, dict[str, Any]] = {
    "heading": {"bold": True, "bottom": 1, "bg_color": "#EEF1F5"},
    "date": {"num_format": "yyyy-mm-dd", "align": "left"},
    "time": {"num_format": "yyyy-mm-dd hh:mm:ss", "align": "left"},
    "large": {"num_format": "#,##0"},
    "small": {"num_format": "#,##0.00"},
    "percent": {"num_format": "0.0%"},
    "text": {"num_format": "@"},
}


class Workbook:
    """Rows go to disk as they are added, so that a large batch is not held in memory."""

    def __init__(self, file: BinaryIO) -> None:
        self.book = xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True})
        self._formats = {name: self.book.add_format(style) for name, style in _FORMATS.items()}
        self._open: dict[str, tuple[Any, int]] = {}

    def add_rows(self, name: str, keys: Sequence[str], rows: Iterable[Sequence[object]]) -> Any:
        """Append to the sheet of this name, which is made if it is new, and return it."""
        sheet, at = self._open.get(name) or (self._new_sheet(name, keys), 1)
        for row in rows:
            if at == MOST_ROWS:
                self._filter(sheet, at)
                sheet, at = self._new_sheet(name, keys), 1
            for column, (key, value) in enumerate(zip(keys, row, strict=True)):
                self._write(sheet, at, column, value, key)
            at += 1
        self._open[name] = sheet, at
        return sheet

    def add_table(self, name: str, table: Table) -> Any:
        first = table.rows[0] if table.rows else [None] * len(table.columns)
        kept = [at for at, cell in enumerate(first) if not isinstance(cell, np.ndarray)]
        rows = ([row[at] for at in kept] for row in table.rows)
        return self.add_rows(name, [table.columns[at].key for at in kept], rows)

    def close(self, notes: Sequence[str]) -> None:
        for sheet, rows in self._open.values():
            self._filter(sheet, rows)
        if notes:
            self.add_rows("Notes", ["notes"], ([note] for note in notes)).set_column(0, 0, 140)
        try:
            self.book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None

    def _filter(self, sheet: Any, rows: int) -> None:
        sheet.autofilter(0, 0, rows - 1, sheet.dim_colmax or 0)

    def _new_sheet(self, name: str, keys: Sequence[str]) -> Any:
        title = re.sub(r"[\[\]:*?/\\']", " ", printable(name))[:27].strip() or "Table"
        taken = {sheet.name.lower() for sheet in self.book.worksheets()}
        titles = (f"{title} {n}" if n > 1 else title for n in range(1, len(taken) + 2))
        sheet = self.book.add_worksheet(next(t for t in titles if t.lower() not in taken))
        sheet.freeze_panes(1, 0)
        for column, key in enumerate(keys):
            width = 19 if key in ("time", "start", "end") else max(len(key) + 4, 12)
            sheet.set_column(column, column, _WIDTHS.get(key, width))
            sheet.write_string(0, column, _text(key), self._formats["heading"])
        return sheet

    def _write(self, sheet: Any, row: int, column: int, value: object, key: str) -> None:
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or value is pd.NaT:
            return
        if isinstance(value, bool):
            sheet.write_boolean(row, column, value)
        elif isinstance(value, int):
            sheet.write_number(row, column, value)
        elif isinstance(value, float):
            if math.isfinite(value):
                sheet.write_number(row, column, value, self._number_format(value, key))
        elif isinstance(value, datetime) and (clock := value.replace(tzinfo=None)) >= FIRST_DATE:
            kind = "date" if clock.time() == time() else "time"
            sheet.write_datetime(row, column, clock, self._formats[kind])
        else:
            text = str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else value
            sheet.write_string(row, column, _text(str(text)), self._formats["text"])

    def _number_format(self, value: float, key: str) -> Any:
        if _PERCENTS.fullmatch(key):
            return self._formats["percent"]
        if value and abs(value) < 0.1:
            return None
        return self._formats["large" if abs(value) >= 1000 else "small"]


def _text(text: str) -> str:
    """XlsxWriter would copy text between `<r>` and `</r>` into the file as markup."""
    text = printable(text)
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def to_workbook(found: Answer, analysis: Analysis | None = None) -> bytes:
    """Write a forecast with its chart, totals and history, or else a sheet for each table."""
    file = io.BytesIO()
    workbook, forecast = Workbook(file), found.data.get("forecast")
    # A variance model's forecast is of the volatility, and has no such column.
    if analysis and isinstance(forecast, Table) and "forecast" in (c.key for c in forecast.columns):
        _add_forecast(workbook, forecast, analysis)
    else:
        tables = {each.title: table for each in found.sections if (table := table_of(each))}
        for title, table in (tables or {"": found.table}).items():
            workbook.add_table(title, table)
    workbook.close(found.notes)
    return file.getvalue()


def _add_forecast(workbook: Workbook, forecast: Table, analysis: Analysis) -> None:
    series, sheet = analysis.series, workbook.add_table(_SHEETS["forecasts"], forecast)
    if analysis.spec.forecast.total or can_be_totalled(series):
        totals = catalog.section("totals.table", analysis).table
        assert totals is not None
        workbook.add_table(_SHEETS["totals"], totals)
    times = range(1, len(series) + 1) if series.times is None else series.times
    workbook.add_rows("Actuals", ["time", "actual"], zip(times, series.values, strict=True))
    keys, last = [column.key for column in forecast.columns], len(forecast.rows)
    widest = f"{max(analysis.spec.forecast.levels):g}"
    chart = workbook.book.add_chart({"type": "line"})
    for key in ("forecast", f"lo{widest}", f"hi{widest}"):
        at, is_limit = keys.index(key), key != "forecast"
        line = {"color": "#8FB3DC", "dash_type": "dash"} if is_limit else {"color": "#1F5FA8"}
        chart.add_series(
            {
                "name": [sheet.name, 0, at],
                "categories": [sheet.name, 1, 0, last, 0],
                "values": [sheet.name, 1, at, last, at],
                "line": line,
            }
        )
    chart.set_legend({"position": "bottom"})
    chart.set_size({"width": 720, "height": 360})
    sheet.insert_chart(1, len(keys) + 1, chart)


class WorkbookStream(Stream):
    """A sheet each for the series' forecasts, the groups', the totals by period and the review."""

    def __init__(self, file: BinaryIO, batch: Batch) -> None:
        super().__init__(file, batch)
        self._workbook = Workbook(file)
        self._headers: dict[str, dict[str, view.Kind]] = {}
        self._failures: list[tuple[str, str]] = []

    def _write(self, result: BatchResult, plan: Plan) -> None:
        self._headers = self._headers or view.sheet_headers(self.batch)
        for name, columns in view.sheet_rows(result, plan, self.batch):
            kinds = self._headers[name]
            self._workbook.add_rows(_SHEETS[name], list(kinds), clock_rows(columns, kinds))

    def _write_failure(self, result: BatchResult) -> None:
        self._failures.append((result.name, str(result.plan)))

    def _finish(self, notes: list[str]) -> None:
        if self._failures:
            self._workbook.add_rows("Failed", ["series", "notes"], self._failures)
        self._workbook.close(notes)
