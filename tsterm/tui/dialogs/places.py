"""What the open dialog offers for the text typed so far."""

import os
from contextlib import suppress
from pathlib import PurePath
from typing import Literal, NamedTuple

from tsterm.sources.registry import symbol_of
from tsterm.sources.samples import SAMPLES
from tsterm.spec.data import DataSpec
from tsterm.spec.process_options import PREFIX

MOST_FILES = 200
DATA_ENDINGS = {
    *(".csv", ".tsv", ".txt", ".dat", ".json", ".jsonl", ".parquet"),
    *(".xlsx", ".xls", ".ods", ".gz", ".zip"),
}


class Offer(NamedTuple):
    source: DataSpec
    kind: Literal["recent", "sample", "file", "folder", "ticker", "simulation"]
    about: str = ""


def offers(typed: str, recent: list[DataSpec]) -> list[Offer]:
    """Return the likeliest first. Nothing is a ticker unless it is typed as one."""
    # Dropping a file on a terminal types its path in quotes.
    typed = typed.strip().strip("'\"")
    word = typed.casefold()
    known = [Offer(source, "recent", source.column or "") for source in recent]
    known = [offer for offer in known if word in offer.source.location.casefold()]
    samples = [Offer(DataSpec(f"sample:{name}"), "sample", s.about) for name, s in SAMPLES.items()]
    known += [s for s in samples if word in f"{s.source.location} {s.about}".casefold()]
    if not typed:
        return known + _paths("")
    paths, named = _paths(typed), []
    if symbol := symbol_of(typed):
        named = [Offer(DataSpec(f"yahoo:{symbol}"), "ticker", "from Yahoo Finance")]
    elif typed.startswith(PREFIX):
        named = [Offer(DataSpec(typed), "simulation")]
    exact = [offer for offer in paths if offer.source.location.startswith(typed)]
    return exact + named + [offer for offer in paths if offer not in exact] + known


def _paths(typed: str) -> list[Offer]:
    """Complete a path: the name as typed, then data files, folders and the rest."""
    start = "" if typed == "~" else typed.rpartition(os.sep)[2]
    folder = "~/" if typed == "~" else typed.removesuffix(start)
    found = []
    with suppress(OSError, ValueError), os.scandir(os.path.expanduser(folder or ".")) as entries:  # noqa: PTH111
        for entry in entries:
            hidden = entry.name.startswith(".") and not start
            if entry.name.casefold().startswith(start.casefold()) and not hidden:
                # A pipe or a device is left out: previewing it would drain it, or never end.
                with suppress(OSError):
                    if entry.is_dir() or entry.is_file():
                        found.append((entry.name, entry.is_dir()))

    def rank(item: tuple[str, bool]) -> tuple[bool, bool, bool, str]:
        name, is_folder = item
        is_data = PurePath(name).suffix.lower() in DATA_ENDINGS
        return name != start, not is_data, not is_folder, name.casefold()

    return [
        Offer(DataSpec(folder + name + os.sep), "folder")
        if is_folder
        # A file called - is not standard input.
        else Offer(DataSpec("./-" if folder + name == "-" else folder + name), "file")
        for name, is_folder in sorted(found, key=rank)[:MOST_FILES]
    ]
