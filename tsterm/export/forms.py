"""A command's answer in each form that is made for a program, and not for reading."""

import io
from collections.abc import Callable
from functools import partial
from typing import Literal

from tsterm.analysis.analysis import Analysis
from tsterm.export.answer import Answer
from tsterm.export.records import to_csv, to_frame, to_json


def _parquet(found: Answer, analysis: Analysis | None) -> bytes:
    file = io.BytesIO()
    to_frame(found.table).to_parquet(file, index=False)
    return file.getvalue()


def _picture(kind: Literal["png", "svg"], found: Answer, analysis: Analysis | None) -> bytes:
    from tsterm.export import figure

    return figure.to_bytes(
        figure.draw(found.sections, analysis.series.name if analysis else ""), kind
    )


def _workbook(found: Answer, analysis: Analysis | None) -> bytes:
    from tsterm.export.workbook import to_workbook

    return to_workbook(found, analysis)


def _report(found: Answer, analysis: Analysis | None) -> str:
    from tsterm.export.report import to_report

    return to_report(found, analysis)


WRITERS: dict[str, Callable[[Answer, Analysis | None], str | bytes]] = {
    "csv": lambda found, _: to_csv(found.table),
    "tsv": lambda found, _: to_csv(found.table, "\t"),
    "json": lambda found, _: to_json(found.data),
    "parquet": _parquet,
    "xlsx": _workbook,
    "html": _report,
    "png": partial(_picture, "png"),
    "svg": partial(_picture, "svg"),
}
"""By the forms of `endings.FORMS`. Those that stand for a whole analysis are in `documents`."""
