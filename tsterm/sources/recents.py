"""The sources opened lately. Each has its own file, so two instances never lose an entry."""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from tsterm.atomic import write_atomically
from tsterm.config import state_dir
from tsterm.errors import UsageError
from tsterm.sources.registry import is_file, symbol_of
from tsterm.spec.data import DataSpec
from tsterm.spec.spec import OPTIONS

KEPT = 20


def remember(source: DataSpec) -> None:
    """Put a source, with its choice of column and range, at the top. A pipe cannot be reopened."""
    location = source.location
    # A folder that cannot be written is no reason to fail a load.
    with suppress(OSError):
        if is_file(location):
            path = Path(location).expanduser()
            if location == "-" or not path.is_file() or path.absolute().is_relative_to("/dev"):
                return
            location = str(path.absolute())
        elif symbol := symbol_of(location):
            location = f"yahoo:{symbol}"
        entry = {"opened": time.time(), "source": asdict(replace(source, location=location))}
        name = hashlib.sha256(json.dumps(location).encode()).hexdigest()[:20]
        write_atomically(state_dir() / "recents" / f"{name}.json", json.dumps(entry).encode())
        for stale, _ in _entries()[KEPT:]:
            stale.unlink(missing_ok=True)


def recents() -> list[DataSpec]:
    """Return the sources that can still be opened, latest first."""
    sources = [source for _, source in _entries()[:KEPT]]
    return [each for each in sources if not is_file(each.location) or _exists(each.location)]


def _exists(path: str) -> bool:
    with suppress(OSError):
        return Path(path).is_file()
    return False


def _entries() -> list[tuple[Path, DataSpec]]:
    found = []
    for path in (state_dir() / "recents").glob("*.json"):
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError, UsageError):
            entry = json.loads(path.read_bytes())
            fields = dict(entry["source"])
            location = str(fields.pop("location"))
            given = {name: OPTIONS[name].parse(value) for name, value in fields.items()}
            found.append((float(entry["opened"]), path, DataSpec(location, **given)))
    return [(path, source) for _, path, source in sorted(found, reverse=True)]
