import os

import pytest
from hypothesis import settings

from tsterm.config import cache_dir

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

# The compiled kernel is shared, while every other stored file is private to one test.
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_dir() / "kernel"))
for name in [name for name in os.environ if name.startswith(("NO_COLOR", "TEXTUAL_"))]:
    if name != "TEXTUAL_SNAPSHOT_TEMPDIR":
        del os.environ[name]


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    for kind in ("cache", "config", "state"):
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(tmp_path / kind))
