"""The tutorial, read as a script: its commands, keys, quotations from the screen and pictures."""

import re
from pathlib import Path

from tests.tui.driving import using

DOCS = Path(__file__).parents[2] / "docs"
SIZE = (150, 42)
SESSIONS = re.findall(
    r"^## [^\n]*\n\n```sh\ntsterm([^\n]*)\n```(.*?)(?=^## )",
    (DOCS / "tutorial.md").read_text("utf-8"),
    re.M | re.S,
)
"""The words after `tsterm`, and the text that goes on from there."""


def _quoted(text):
    return re.findall(r"`([^`]+)`", text)


async def follow(words, text):
    """Press each row's keys. Yield the user with what the row quotes, or with a picture's path."""
    async with using(words, SIZE) as user:
        for line in text.splitlines():
            if picture := re.fullmatch(r"!\[.*\]\((.*)\)", line):
                yield user, [], DOCS / picture[1]
            elif line.startswith("|") and "`" in line:
                _, keys, shown, _ = line.split("|")
                for key in _quoted(keys):
                    await user.press(*([key] if key.isalpha() else key))
                yield user, _quoted(shown), None
