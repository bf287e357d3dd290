"""Where tsterm keeps its files, and how it writes them."""

import os
import tempfile
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    """Return the folder for what can be made again: compiled kernels and downloaded prices."""
    return platformdirs.user_cache_path("tsterm")


def config_dir() -> Path:
    """Return the folder for what the user writes: settings and themes."""
    return platformdirs.user_config_path("tsterm")


def state_dir() -> Path:
    """Return the folder for what tsterm remembers: recent sources and the last analysis."""
    return platformdirs.user_state_path("tsterm")


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` in one step, so that a crash or a second instance never sees half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
