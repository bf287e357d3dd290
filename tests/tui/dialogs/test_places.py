import os

import pytest

from tsterm.spec.data import DataSpec
from tsterm.tui.dialogs.places import offers


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (here := tmp_path / "here").mkdir()
    monkeypatch.chdir(here)
    monkeypatch.setenv("HOME", str(here))
    (here / "data").mkdir()
    for name in ("data/may.csv", "dairy.py", "days.csv", ".secret.csv", "GDP.csv", "my file.csv"):
        (here / name).touch()
    os.mkfifo(here / "dam")


def listed(typed, *kinds, recent=()):
    found = offers(typed, list(recent))
    return [offer.source.location for offer in found if not kinds or offer.kind in kinds]


def test_data_files_come_before_folders_and_the_rest_and_pipes_are_left_out():
    assert listed("da", "file", "folder") == ["days.csv", "data/", "dairy.py"]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("data/", "data/may.csv"),
        ("~/data/M", "~/data/may.csv"),
        ("'my file.csv' ", "my file.csv"),
        (".s", ".secret.csv"),
        ("nile", "sample:nile"),
        ("passengers", "sample:air"),
        ("AAPL", "yahoo:AAPL"),
        ("yahoo:aapl", "yahoo:AAPL"),
        ("GDP", "GDP.csv"),
        ("sim:walk", "sim:walk"),
    ],
)
def test_the_first_offer(typed, first):
    assert listed(typed)[0] == first


@pytest.mark.parametrize("typed", ["aapl", "missing.csv", "no/such/folder", "MISSING.CSV", "a\0/b"])
def test_a_mistyped_name_is_never_offered_to_yahoo(typed):
    assert listed(typed) == []


def test_recents_lead_and_hidden_files_wait_to_be_asked_for():
    everything = listed("", recent=[DataSpec("yahoo:MSFT")])
    assert everything[:2] == ["yahoo:MSFT", "sample:air"]
    assert ".secret.csv" not in everything
