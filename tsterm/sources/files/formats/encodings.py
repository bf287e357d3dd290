"""Turn text in any encoding into UTF-8."""

import codecs
import io
import re
from itertools import islice

import chardetng_py

from tsterm.errors import DataError, UsageError

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
"""The detector does not look for a byte-order mark."""
_WESTERN_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])([\xa3\xa5](?![A-Za-z\x80-\xff])|\xb5g)")
"""£, ¥ or µg on its own, which the detector would take for a Polish or Slovak letter."""
_SAMPLE = 500
"""Lines with letters beyond ASCII that the detector is shown, as it is slow on a whole file."""


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, tuple[str, ...]]:
    """Return the text in UTF-8, with a note if its encoding had to be guessed."""
    if encoding is None and data.isascii():
        return data, ()
    known = encoding or next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    name = known or _detect(data)
    try:
        text = data.decode(name, "strict" if encoding else "replace")
    except LookupError:
        raise UsageError(
            f"{name!r} is not an encoding.", "Name one such as utf-8, utf-16, cp1252 or shift_jis."
        ) from None
    except UnicodeError as error:
        raise DataError(
            f"The text is not in {name}.", "Name another --encoding, or leave the option out."
        ) from error
    notes = []
    if not known and codecs.lookup(name).name != "utf-8":
        notes.append(f"The text is read as {name}. If names look wrong, give --encoding.")
    return text.removeprefix("\ufeff").encode(errors="replace"), tuple(notes)


def _detect(data: bytes) -> str:
    lines = (line for line in io.BytesIO(data) if not line.isascii())
    sample = b"".join(islice(lines, _SAMPLE))
    country = b"uk" if _WESTERN_SIGN.search(sample) else None
    return str(chardetng_py.detect(sample, allow_utf8=True, tld=country))
