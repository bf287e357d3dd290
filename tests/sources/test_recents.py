from concurrent.futures import ThreadPoolExecutor

from tsterm.config import state_dir
from tsterm.sources.recents import KEPT, recents, remember
from tsterm.spec.data import DataSpec


def test_the_latest_comes_first_with_its_choices_and_a_full_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").touch()
    chosen = {"column": "y", "regressors": ("x",)}
    for source in (DataSpec("a.csv"), DataSpec("MSFT"), DataSpec("-"), DataSpec("a.csv", **chosen)):
        remember(source)
    assert recents() == [DataSpec(str(tmp_path / "a.csv"), **chosen), DataSpec("yahoo:MSFT")]
    (tmp_path / "a.csv").unlink()
    assert recents() == [DataSpec("yahoo:MSFT")]


def test_writers_at_the_same_time_lose_nothing():
    sources = [DataSpec(f"yahoo:S{number}") for number in range(KEPT)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(remember, sources))
    assert set(recents()) == set(sources)
    remember(DataSpec())
    assert len(list((state_dir() / "recents").iterdir())) == KEPT


def test_a_damaged_entry_is_skipped():
    remember(DataSpec())
    (state_dir() / "recents" / "torn.json").write_text('{"source": [')
    assert recents() == [DataSpec()]
