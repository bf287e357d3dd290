"""The form that the ending of a file's name asks for. Light to import."""

from pathlib import PurePath

from tsterm.errors import UsageError

FORMS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "xlsx",
    ".html": "html",
    ".htm": "html",
    ".png": "png",
    ".svg": "svg",
    ".r": "r",
    ".py": "python",
    ".sh": "command",
}

# A program would be handed a file with one of these endings, and would choke on text.
_OTHER_FORMATS = """
    xls xlsm xlsb ods numbers doc docx odt rtf ppt pptx pdf ps eps tex xml yaml yml
    toml jsonl ndjson ipynb feather arrow orc avro h5 hdf5 nc mat npy npz pkl pickle rds rda rdata
    dta sav db sqlite sqlite3 duckdb sql jpg jpeg gif webp bmp tif tiff gz bz2 xz zst zip tar tgz 7z
"""


def form_of(name: str) -> str | None:
    """Return the form that a file's name calls for, or None if any text will do."""
    ending = PurePath(name).suffix.lower()
    if ending not in FORMS and ending.removeprefix(".") in _OTHER_FORMATS.split():
        raise UsageError(
            f"tsterm cannot write a {ending} file.", f"It writes text, and {', '.join(FORMS)}."
        )
    return FORMS.get(ending)
