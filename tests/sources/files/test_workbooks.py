import io
import zipfile
from datetime import date

import pytest
import xlwt

from tests.sources.files.reader import book_of, check, noted, read, refusal, saved

VALUES = [5, 7, 6, 9, 8, 4, 7]
ROWS = [["month", "sales"], *([date(2020, m, 1), v] for m, v in enumerate(VALUES, 1))]


@pytest.mark.parametrize("far", ["XFD1048576", "B1048576", "CQ900000"])
def test_a_far_cell_is_left_out(far):
    book = book_of(Data=ROWS)
    book.active[far] = 1
    series = read(saved(book))
    check(series, VALUES, "2020-01", "2020-07")
    assert noted(series, far)


def test_a_far_cell_with_only_a_format_is_nothing():
    book = book_of(Data=ROWS)
    book.active["CZ1048576"].number_format = "0.00"
    assert read(saved(book)).notes == ()


def test_cells_scattered_over_a_whole_sheet_are_refused():
    book = book_of(Data=ROWS)
    for step in range(1, 100):
        book.active.cell(900 * step, 90 * step, 1)
    assert "scattered over 89,100 rows" in refusal(saved(book))


def test_a_far_cell_in_opendocument_is_refused():
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    content = (
        f'<table:table table:name="a"><table:table-row>{cell}</table:table-row>'
        '<table:table-row table:number-rows-repeated="999998"><table:table-cell/></table:table-row>'
        f'<table:table-row><table:table-cell table:number-columns-repeated="89"/>{cell}'
        "</table:table-row></table:table>"
    )
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", content)
    assert "2 cells scattered over 1,000,000 rows and 90 columns" in refusal(stream.getvalue())


def old_book(far):
    book, stream = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for row, value in enumerate(VALUES):
        sheet.write(row, 0, value)
    sheet.write(65_535, 255, far)
    book.save(stream)
    return stream.getvalue()


def test_a_far_cell_in_xls_is_refused_unless_it_is_blank():
    assert "8 cells scattered over 65,536 rows and 256 columns" in refusal(old_book("x"))
    assert list(read(old_book(None)).values) == VALUES


def test_a_table_of_contents_is_passed_over():
    listed = [[f"Town {n}", date(2000 + n, 1, 1), date(2020, 7, 1), 9 * n] for n in range(8)]
    data = saved(book_of(Index=[["Series", "From", "To", "Count"], *listed], Data=ROWS))
    check(read(data), VALUES, "2020-01", "2020-07")
