"""The cache of compiled code, damaged or out of reach."""

import importlib.util
import sys

import pytest
from numba.core.caching import _CacheLocator

SOURCE = """
from tsterm.engine.compiled import entry_point

@entry_point
def triple(x):
    return 3 * x
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Give a function that loads the code afresh, runs it, and says if the cache served it."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "code"))
    (path := tmp_path / "tiny.py").write_text(SOURCE)

    def start():
        spec = importlib.util.spec_from_file_location("tiny", path)
        monkeypatch.setitem(sys.modules, "tiny", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        assert module.triple(14) == 42
        return bool(module.triple.stats.cache_hits)

    return start


def zeroed(content):
    middle = len(content) // 2
    return content[:middle] + bytes(200) + content[middle + 200 :]


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda content: content[:50], lambda _: b"", zeroed])
def test_a_damaged_file_is_rebuilt(start, tmp_path, ending, damage):
    assert not start()
    (file,) = tmp_path.glob(f"code/**/*.{ending}")
    file.write_bytes(damage(file.read_bytes()))
    assert (start(), start()) == (False, True)


@pytest.mark.parametrize("where", ["folder", "file"])
def test_it_runs_with_nowhere_to_write(start, monkeypatch, where):
    def refuse(*_):
        raise OSError("No space left on device")

    if where == "folder":
        monkeypatch.setattr(_CacheLocator, "ensure_cache_path", refuse)
    else:
        monkeypatch.setattr("os.replace", refuse)
    assert (start(), start()) == (False, False)
