"""What users stored opens whole, and what is damaged never stops the launch."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tsterm.config import settings_path, state_dir
from tsterm.errors import DataError
from tsterm.sources import recents
from tsterm.spec.arguments import from_words, to_words
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import OPTIONS
from tsterm.tui.keymap import Keymap
from tsterm.tui.state import last_analysis
from tsterm.tui.state.preferences import read_preferences

RELEASE = Path(__file__).parent / "stored" / "be87a0d"
SHARED = {
    "log": True, "order": (0, 1, 1), "seasonal": (0, 1, 1), "period": 12, "constant": False,
    "outliers": False, "model": "blend", "criterion": "bic", "max_p": 3, "max_q": 2, "horizon": 18,
    "log_axis": True, "paths": 12, "holdout": True, "threshold": 700, "seed": 7, "lags": 30,
    "lag_zero": True, "method": "mle", "adf_lags": 4, "adf_trend": True, "draws": 50,
    "origins": 12, "window": 96, "cost": 10, "garch": "gjr", "errors": "t", "garch_bands": True,
}  # fmt: skip
SALES = {
    "column": "units", "series": "north", "sheet": "2024", "resample": "monthly",
    "aggregate": "sum", "day_first": True, "decimal": "comma", "regressors": ("price", "promo"),
}  # fmt: skip
WAVES = {"trend": True, "fourier": ((365.25, 3), (7, 2))}


@pytest.fixture
def stored(tmp_path):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)


def assert_holds(spec, values):
    assert {name: OPTIONS[name].of(spec) for name in values} == values


def test_the_settings_and_a_theme_open_whole(stored):
    preferences = read_preferences()
    assert not preferences.mistakes and preferences.appearance.ascii and not preferences.mouse
    own = {"time_column": "1", "start": "2015-01-01", "end": "2019-12-31", "levels": (85, 95)}
    own |= {"interval": "1wk", "pins": ("--order 1,1,0 --log",)}
    assert_holds(preferences.defaults, SHARED | SALES | WAVES | own)
    theme = tomllib.loads((RELEASE / "config/tsterm/themes/mine.toml").read_text())
    assert theme["colours"].items() <= preferences.appearance.theme.colours.items()
    for name, keys in tomllib.loads(settings_path().read_text())["keys"].items():
        assert preferences.keymap.keys(name) == keys.split()


def test_every_documented_key_still_runs_its_command():
    for name, keys in json.loads((RELEASE / "default_keys.json").read_text()).items():
        assert set(keys.split()) <= set(Keymap({}).keys(name)), name


def test_the_last_analysis_opens_whole(stored):
    place = last_analysis.recall()
    own = {"start": "1950-01-01", "end": "1960-06-01", "levels": (85, 99)}
    assert_holds(place.spec, SHARED | own | {"pins": ("--order 1,1,0 --log", "--box-cox 0.5")})
    air, sales, ticker, simulation = place.watched
    own = {"time_column": "day", "box_cox": "auto", "diff": 1, "seasonal_diff": 0, "outliers": True}
    assert_holds(sales, SALES | WAVES | own)
    assert_holds(ticker, {"interval": "1wk", "log": False, "constant": True})
    assert (air, simulation.data.location) == (place.spec, "sim:arima:ar=0.7:n=60")
    assert (place.page, place.theme) == (4, "mine")


def test_the_recents_open_whole(stored, monkeypatch):
    monkeypatch.setattr(recents, "_exists", lambda path: True)
    assert recents.recents() == [
        DataSpec("sim:arima:ar=0.7:n=60"),
        DataSpec("yahoo:AAPL", interval="1wk"),
        DataSpec("/data/sales.xlsx", time_column="day", **SALES),
        DataSpec("sample:air", start="1950-01-01", end="1960-06-01"),
    ]


TOML = ["5", "-1", "1e400", "nan", "true", '""', '"x"', "[]", "[[1]]", "[5, []]", "{a = 1}"]
TOML += ["2020-01-01", "07:30:00", '"\\u0000"', '["a\\nb", {}]', "9" * 30]


@pytest.mark.parametrize("value", TOML)
def test_a_setting_of_any_type_is_taken_or_named(value):
    settings_path().parent.mkdir(parents=True)
    for section in ("defaults", "keys"):
        lines = (f"{name} = {value}" for name in OPTIONS)
        settings_path().write_text("\n".join([f"theme = {value}", f"[{section}]", *lines]))
        defaults = read_preferences().defaults
        hash(defaults), to_words(defaults)
    (settings_path().parent / "themes").mkdir()
    (settings_path().parent / "themes" / "odd.toml").write_text(f"[colours]\ndata = {value}")
    assert "odd.toml is not used" in read_preferences().mistakes[-1]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "x", "--log"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("a"), inner),
    max_leaves=3,
)
SAME_FOLDER = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@SAME_FOLDER
@given(st.sampled_from(["watched", "page", "theme"]), JSON)
def test_a_damaged_part_of_the_last_analysis_costs_only_that_part(stored, field, value):
    record = json.loads((RELEASE / "state/tsterm/last.json").read_text())
    (state_dir() / "last.json").write_text(json.dumps(record | {field: value}))
    place = last_analysis.recall()
    assert place.spec == from_words(record["spec"]) and isinstance(place.page, int)
    read_preferences(last_theme=place.theme)


@pytest.mark.parametrize(
    "text", ["[]", "null", '{"spec": 5}', '{"spec": [[]]}', "[" * 10**5], ids=len
)
def test_a_last_analysis_that_is_past_use_is_refused(stored, text):
    (state_dir() / "last.json").write_text(text)
    with pytest.raises(DataError):
        last_analysis.recall()


@SAME_FOLDER
@given(st.sampled_from(["location", "column", "start", "regressors", "day_first"]), JSON)
def test_a_damaged_recent_source_is_usable_or_left_out(stored, field, value):
    entry = {"opened": 2e9, "source": {"location": "sample:nile", field: value}}
    (state_dir() / "recents" / "odd.json").write_text(json.dumps(entry))
    found = recents.recents()
    assert len(found) >= 3
    for source in found:
        assert isinstance(source.column, str | None) and isinstance(source.start, str | None)
        hash(source)
