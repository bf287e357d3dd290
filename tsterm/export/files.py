"""Saving an export, never over a file without leave."""

from pathlib import Path

from tsterm.atomic import replacing
from tsterm.errors import DataError


class FileExists(DataError):
    """Ask the user, and save again with `overwrite` if they agree."""


def check_target(path: Path, overwrite: bool = False, source: str = "") -> None:
    """Refuse a path before any work is spent. The data's own file is never a target."""
    try:
        if path.is_dir() or not path.parent.is_dir():
            fault = f"{path} is a folder" if path.is_dir() else f"There is no folder {path.parent}"
            raise DataError(f"{fault}.", "Name a file in a folder that exists.")
        if not path.is_file():
            return
        origin = Path(source).expanduser()
        if origin.is_file() and origin.samefile(path):
            raise DataError(f"{path} is the data itself.", "Choose another name.")
    except OSError as error:
        raise _unwritable(path, error) from error
    if not overwrite:
        raise FileExists(f"{path} exists already.", "Choose another name, or add --overwrite.")


def save(path: Path, content: str | bytes, overwrite: bool = False, source: str = "") -> None:
    check_target(path, overwrite, source)
    try:
        with replacing(path) as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            # This also protects a file that has appeared in the meantime.
            check_target(path, overwrite, source)
    except OSError as error:
        raise _unwritable(path, error) from error


def _unwritable(path: Path, error: OSError) -> DataError:
    return DataError(f"Cannot write {path}: {error.strerror}.", "Choose another place.")
