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
    follows: bool = False
    is_review: bool = False
    """Whether a panel was just opened, so that the list starts at its top. It is not stored."""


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
        "follows": place.follows,
    }
    # A full or read-only disk costs the user `--resume`, and must not cost the analysis.
    with suppress(OSError):
        write_atomically(_path(), json.dumps(record).encode())


def recall() -> Place:
    """Return the last place. Damage to its watchlist, page or theme costs only that."""
    try:
        record = json.loads(_path().read_bytes())
    except (OSError, ValueError, RecursionError):
        record = None
    if not isinstance(record, dict) or (spec := _spec(record.get("spec"))) is None:
        raise DataError("There is no analysis to resume.", "Open one with tsterm SOURCE.")
    watched, page, theme = map(record.get, ("watched", "page", "theme"))
    return Place(
        spec,
        tuple(filter(None, map(_spec, watched))) if isinstance(watched, list) else (),
        page if isinstance(page, int) else 1,
        theme if isinstance(theme, str) else None,
        record.get("follows") is True,
    )


def _spec(words: object) -> Spec | None:
    if isinstance(words, list) and words and all(isinstance(word, str) for word in words):
        with suppress(TstermError):
            return from_words(words)
    return None
