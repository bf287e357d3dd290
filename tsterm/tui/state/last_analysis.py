"""The last analysis, kept as its command line so that `--resume` can reopen it."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tsterm.atomic import write_atomically
from tsterm.config import state_dir
from tsterm.errors import DataError, TstermError
from tsterm.spec.arguments import from_words, to_words
from tsterm.spec.spec import Spec


@dataclass(frozen=True)
class Place:
    """Where the user was."""

    spec: Spec
    watched: tuple[Spec, ...] = ()
    page: int = 1
    theme: str | None = None


def _path() -> Path:
    return state_dir() / "last.json"


def _words(spec: Spec) -> list[str]:
    """Name a file by its full path, since the next start may be in another folder."""
    location = spec.data.location
    if location != "-" and os.path.lexists(location):
        spec = spec.varied(location=str(Path(location).absolute()))
    return to_words(spec)


def remember(place: Place) -> None:
    record = {
        "spec": _words(place.spec),
        "watched": [_words(spec) for spec in place.watched],
        "page": place.page,
        "theme": place.theme,
    }
    # A full or read-only disk costs the user `--resume`, and must not cost the analysis.
    with suppress(OSError):
        write_atomically(_path(), json.dumps(record).encode())


def recall() -> Place:
    try:
        record = json.loads(_path().read_bytes())
        watched = tuple(map(from_words, record["watched"]))
        return Place(from_words(record["spec"]), watched, int(record["page"]), record["theme"])
    except (OSError, ValueError, LookupError, TypeError, TstermError):
        raise DataError("There is no analysis to resume.", "Open one with tsterm SOURCE.") from None
