import bz2
import gzip
import io
import json
import lzma
import sys
import zipfile
from datetime import date, time

import pandas as pd
import pytest

from tests.sources.files.reader import book_of, check, noted, read, refusal, saved
from tsterm.errors import DataError
from tsterm.sources.files.formats import limits
from tsterm.sources.files.read import piped
from tsterm.sources.registry import load
from tsterm.spec.data import DataSpec

DAYS = ["2020-01-01", "2020-01-02", "2020-01-03"]
EPOCHS = [1577836800, 1577923200, 1578009600]
VALUES = [5.125, 7.125, 6.125]
PAIRS = list(zip(DAYS, VALUES, strict=True))
FRAME = pd.DataFrame({"other": [1.5, 3, 2], "close": VALUES}, pd.DatetimeIndex(DAYS, name="date"))
CSV = FRAME.to_csv().encode()


def is_right(content, **options):
    check(read(content, **options), VALUES, DAYS[0], DAYS[-1])


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(**sheets):
    return saved(book_of(**sheets))


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_compressed(pack):
    is_right(pack(CSV))
    assert "cannot be read" in refusal(pack(CSV)[:-12])


def test_the_table_in_a_zip_file():
    is_right(zipped({"readme.txt": "Words only. " * 50, "data.csv": CSV}))


@pytest.mark.parametrize(
    ("encoding", "name", "sign"),
    [
        *((name, "Température", "£") for name in ("utf-8-sig", "utf-16", "cp1252")),
        ("cp1252", "Año Último", "€"),
        ("cp1252", "Eröffnung °C", ""),
        ("cp1251", "Цена закрытия", ""),
        ("gbk", "收盘价", ""),
        ("cp1252", "Temp °C", ""),
        ("cp1252", "PM10 µg/m³", ""),
        ("cp1250", "Zamknięcie wartość", ""),
        ("cp1254", "Kapanış", ""),
        ("cp932", "終値の価格", ""),
    ],
)
def test_encodings(encoding, name, sign):
    text = f"date\t{name}\r\n" + "".join(f"{day}\t{sign}{value}\r\n" for day, value in PAIRS)
    is_right(text.encode(encoding), column=name)


def test_null_bytes_in_text_are_passed_over():
    is_right(CSV.replace(b"\n", b"\n\0\0\0", 2))


def test_a_named_encoding_overrides_the_guess():
    text = "date,Größe\n" + "".join(f"{day},{value}\n" for day, value in PAIRS)
    for encoding in ("cp850", "utf-16-le"):
        is_right(text.encode(encoding), column="Größe", encoding=encoding)
    assert "not in utf-8" in refusal(text.encode("cp850"), encoding="utf-8")


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_json_from_pandas(orient):
    frame = FRAME.reset_index() if orient == "records" else FRAME
    is_right(frame.to_json(orient=orient, date_format="iso"))


@pytest.mark.parametrize(
    "document",
    [
        dict(PAIRS),
        PAIRS,
        {
            "count": 3,
            "observations": [{"on": "2024-01-01", "date": d, "value": v} for d, v in PAIRS],
        },
        [{"page": 1}, [{"place": {"id": "X"}, "date": d, "value": v} for d, v in PAIRS]],
        {"Meta": {"Symbol": "X"}, "Daily": {d: {"1. open": 1, "4. close": v} for d, v in PAIRS}},
        {"units": {"time": "iso"}, "daily": {"time": DAYS, "rain": VALUES}},
        {
            "chart": {
                "result": [{"timestamp": EPOCHS, "quote": [{"low": [1] * 3, "close": VALUES}]}]
            }
        },
        {"result": [{"metric": {"job": "a"}, "values": list(zip(EPOCHS, VALUES, strict=True))}]},
        {"prices": list(zip(EPOCHS, VALUES, strict=True)), "caps": [[t, 1] for t in EPOCHS]},
        {"column_names": ["Date", "Open", "Close"], "data": [[d, 1, v] for d, v in PAIRS]},
        [{"target": "a", "datapoints": list(zip(VALUES, EPOCHS, strict=True))}],
    ],
)
def test_json_from_services(document):
    is_right(json.dumps(document, indent=1))


def test_json_with_a_table_for_each_series():
    results = [
        {"metric": {"job": job}, "values": list(zip(EPOCHS, values, strict=True))}
        for job, values in (("a", [1, 2, 4]), ("b", VALUES))
    ]
    is_right(json.dumps({"data": {"result": results}}), series="b")


def test_json_lines_lists_and_faults():
    is_right("\n".join(json.dumps({"t": day, "v": value}) for day, value in PAIRS))
    check(read("```json\n[5, 7.5, 6]\n```"), [5, 7.5, 6])
    assert "line 2, column 7" in refusal('{"v": 1}\n{"v": }')
    assert "nested too deeply" in refusal("[" * 100_000)
    assert "no rows with numbers" in refusal('{"error": "no such series"}')


def test_parquet():
    is_right(FRAME.to_parquet())
    is_right(FRAME.rename_axis(None).tz_localize("Asia/Tokyo").astype("float32").to_parquet())
    assert "Parquet file cannot be read" in refusal(FRAME.to_parquet()[:-9])


def test_excel_finds_the_sheet_and_the_table_on_it():
    rows = [[None, date.fromisoformat(day), value] for day, value in PAIRS]
    data = workbook(Notes=[["Version", 2]], Data=[["Sales"], [], [None, "Day", "Units"], *rows])
    is_right(data)
    is_right(data, sheet="data", column="Units")
    assert noted(read(data), "Took 'Data', one of 2 sheets")
    assert "The sheets are 'Notes' and 'Data'" in refusal(data, sheet="Other")
    assert "cannot be read" in refusal(data[:500])


def test_excel_numbers_are_never_reread_by_the_marks_of_text_beside_them():
    cells = [1.234, "2,5", "#DIV/0!", "3,5", "1.000,5"]
    rows = [[date(2020, 1, 1), time(hour), cell] for hour, cell in enumerate(cells)]
    series = read(workbook(Data=[["Date", "Time", "v"], *rows]))
    check(series, [1.234, 2.5, float("nan"), 3.5, 1000.5], "2020-01-01", "2020-01-01 04:00")
    assert noted(series, "#DIV/0!")


def test_a_pipe_can_be_read_twice(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CSV)))
    piped.cache_clear()
    assert load(DataSpec("-")).values.tolist() == VALUES
    assert load(DataSpec("-", column="other")).values.tolist() == [1.5, 3, 2]
    piped.cache_clear()


def test_paths_that_are_not_files(tmp_path):
    for path, cause in ((tmp_path, "Is a directory"), (tmp_path / "no.csv", "No such file")):
        with pytest.raises(DataError, match=cause):
            load(DataSpec(str(path)))


def test_limits_count_the_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    large = b"1\n" * 2**20
    for data in (large, gzip.compress(large), zipped({"a.csv": large})):
        assert "over the limit of 1 MB" in refusal(data)


def test_the_limit_on_rows(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    for data in (CSV, FRAME.to_parquet(), json.dumps(PAIRS)):
        assert "rows; the limit is 2" in refusal(data)
