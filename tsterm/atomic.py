"""Writing a file so that a crash, a full disk or a second instance never leaves half of one."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

PRIVATE, SHARED = 0o600, 0o666


@contextmanager
def replacing(path: Path, mode: int = SHARED, draft: Path | None = None) -> Iterator[BinaryIO]:
    """Give a draft to write to, which takes the place of `path` once the block ends well.

    A link keeps pointing at the file, and a file keeps its permissions. A device or a pipe, which
    cannot be replaced, is written to directly. A `draft` that the caller names is theirs to keep
    or remove if the block fails.
    """
    if path.is_char_device() or path.is_fifo():
        with path.open("wb") as device:
            yield device
        return
    path = path.resolve()
    is_own = draft is None
    draft = draft or path.with_name(f".tsterm-{secrets.token_hex(6)}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        if is_own:
            draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    """Store one of tsterm's own files, for this user alone, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, PRIVATE) as file:
        file.write(content)
