"""Read a small file that is written out in the test."""

import io
import textwrap

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tsterm.errors import DataError
from tsterm.sources.files.read import read_bytes
from tsterm.spec.data import DataSpec


def read(content, **options):
    if isinstance(content, str):
        content = textwrap.dedent(content).removeprefix("\n").encode()
    return read_bytes(content, "data.csv", DataSpec("data.csv", **options)).chosen()


def refusal(content, **options):
    with pytest.raises(DataError) as caught:
        read(content, **options)
    return str(caught.value)


def check(series, values, first=None, last=None):
    """Assert the values, and the first and last time; with no times given, that there are none."""
    np.testing.assert_array_equal(series.values, values)
    if first is None:
        assert series.times is None
    else:
        assert (series.times[0], series.times[-1]) == (pd.Timestamp(first), pd.Timestamp(last))


def noted(series, words):
    return any(words in note for note in series.notes)


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()
