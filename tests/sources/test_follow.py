import os
import threading
from dataclasses import replace

import pytest

from tsterm.errors import DataError, TstermError, UsageError
from tsterm.sources import follow
from tsterm.sources.follow import Follower
from tsterm.spec.data import DataSpec


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(follow, "PAUSE_SECONDS", 0.005)


@pytest.fixture(params=["file", "pipe"])
def growing(request, tmp_path):
    """A follower of something empty, and the file object that makes it grow."""
    path = tmp_path / "live.csv"
    os.mkfifo(path) if request.param == "pipe" else path.touch()
    follower = Follower(DataSpec(str(path), column="load"))
    with path.open("ab", buffering=0) as writer:
        yield follower, writer


def rows(first, stop):
    lines = (f"{1_700_000_040 + 60 * row},{row}.5,{-row}.5\n" for row in range(first, stop))
    return "".join(lines).encode()


HEADER = b"time,load,other\n"


def test_a_half_written_line_waits(growing):
    follower, writer = growing
    updates = iter(follower)
    writer.write(HEADER)
    assert isinstance(next(updates), TstermError)
    writer.write(rows(0, 4)[:-9])
    assert list(next(updates).values) == [0.5, 1.5, 2.5]
    writer.write(rows(0, 4)[-9:])
    assert list(next(updates).values) == [0.5, 1.5, 2.5, 3.5]


def test_only_a_window_is_kept_under_the_header(growing, monkeypatch):
    monkeypatch.setattr(follow, "WINDOW_BYTES", 500)
    follower, writer = growing
    updates = iter(follower)
    for start in (0, 300):
        writer.write(HEADER * (not start) + rows(start, start + 300))
        series = next(updates)
        assert list(series.values) == [row + 0.5 for row in range(start + 280, start + 300)]
        assert "earlier rows are left out" in series.notes[-1]


def test_another_column_is_read_without_new_data(growing):
    follower, writer = growing
    updates = iter(follower)
    writer.write(HEADER + rows(1, 4))
    next(updates)
    follower.choose(replace(DataSpec(writer.name), column="other"))
    assert list(next(updates).values) == [-1.5, -2.5, -3.5]


def test_stop_ends_an_idle_wait(growing):
    follower, writer = growing
    writer.write(HEADER + rows(0, 3))
    threading.Timer(0.1, follower.stop).start()
    assert len(list(follower)) == 1
    follower.stop()


def test_a_truncated_or_rotated_file_starts_again(tmp_path):
    path = tmp_path / "live.csv"
    path.write_bytes(HEADER + rows(0, 9))
    updates = iter(Follower(DataSpec(str(path), column="load")))
    assert len(next(updates)) == 9
    path.write_bytes(HEADER + rows(20, 23))
    assert list(next(updates).values) == [20.5, 21.5, 22.5]
    path.unlink()
    assert isinstance(next(updates), DataError)
    path.write_bytes(HEADER + rows(30, 34))
    assert len(next(updates)) == 4


def test_a_closed_pipe_gives_its_last_line_and_ends():
    reader, writer = os.pipe()
    os.write(writer, b"value\n4\n9\n7")
    follower = Follower(DataSpec(f"/dev/fd/{reader}"))
    os.close(writer)
    *_, last = follower
    os.close(reader)
    assert list(last.values) == [4, 9, 7]


def test_what_cannot_grow_is_refused(tmp_path):
    with pytest.raises(UsageError, match="does not grow"):
        Follower(DataSpec("sample:air"))
    with pytest.raises(DataError, match="No such file"):
        Follower(DataSpec(str(tmp_path / "absent.csv")))
