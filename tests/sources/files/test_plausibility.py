import json
import sqlite3

import numpy as np
import pytest

from tests.sources.files.reader import check, read, refusal
from tsterm.errors import DataError
from tsterm.sources.registry import load
from tsterm.spec.data import DataSpec

NUMBERS = np.random.default_rng(1).integers(100, 999, 600).tolist()


def lines_of(width, count, lead=""):
    rows = (NUMBERS[start : min(start + width, count)] for start in range(0, count, width))
    return "\n".join(lead + " ".join(map(str, row)) for row in rows)


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        (lines_of(12, 36), "3 lines of 12 numbers"),
        (lines_of(12, 144), "12 lines of 12 numbers"),
        (lines_of(4, 598), "150 lines of 4 numbers"),
        (lines_of(7, 595, "ST01-202001X "), "85 lines of 7 numbers"),
        ("I0517 main.go:12] the job took 5 turns\n" * 9, "words with no time"),
        ("T1:2015-01-01 00-00-00:" + lines_of(20, 20).replace(" ", ","), "1 line of 19 numbers"),
        ("id,reading\n1,a 5\n2,a 7\n3,b 6\n4,c 9", "'id' only numbers or labels the rows"),
        ("year,note\n2001,wet\n2003,dry\n2004,dry\n2009,wet", "only numbers or labels"),
        (json.dumps([{"version": 2, "text": f"at {n}"} for n in NUMBERS[:9]]), "2 in every row"),
        (
            json.dumps(
                {"dims": [{"size": n} for n in (3, 8, 5, 9)], "x": {f"k{n}": n for n in NUMBERS}}
            ),
            "has 4 of them",
        ),
    ],
)
def test_a_reading_that_explains_little_is_refused_with_what_was_seen(text, seen):
    message = refusal(text)
    assert seen in message and "--column" not in message


def test_what_is_plainly_meant_is_read():
    check(read("1\n2\n3\n4\n5"), [1, 2, 3, 4, 5])
    check(read("temp\n4\n4\n4\n4"), [4, 4, 4, 4])
    check(read("value,note\n1,a\n2,b\n3,c\n4,d"), [1, 2, 3, 4])
    check(read(lines_of(12, 36), column="2"), NUMBERS[1:36:12])
    assert list(read(lines_of(7, 595)).values) == NUMBERS[:595:7]


def test_long_ids_are_listed_by_what_differs_and_can_be_given_as_listed():
    name = "Turnover of all enterprises in {} at current prices, not adjusted, in millions"
    rows = (
        f'{year},"{name.format(trade)}",{year % 7 + len(trade)}'
        for trade in ("mining", "retail trade")
        for year in (2001, 2002, 2003)
    )
    text = "\n".join(["year,series,value", *rows])
    assert "'...mining...' or '...retail trade...'" in refusal(text)
    check(read(text, series="...mining..."), [12, 6, 7], "2001", "2003")


def test_a_database_gets_the_pipe_that_reads_it(tmp_path):
    connection = sqlite3.connect(path := tmp_path / "my shop.db")
    connection.execute("CREATE TABLE sales (day, amount)")
    connection.close()
    with pytest.raises(DataError) as caught:
        load(DataSpec(str(path)))
    assert f"sqlite3 -csv -header '{path}' 'SELECT * FROM sales' | tsterm" in str(caught.value)


def test_an_address_gets_its_pipe_and_its_password_is_not_repeated():
    with pytest.raises(DataError, match="psql ADDRESS --csv") as caught:
        load(DataSpec("postgresql://ann:secret@db.invalid/shop"))
    assert "secret" not in str(caught.value)
