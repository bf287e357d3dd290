"""The manual's tables of commands and options, written from their declarations.

python -m tests.reference
"""

import re
from pathlib import Path

from tsterm.cli.arguments import OWN_COMMANDS
from tsterm.spec.spec import PARTS
from tsterm.views.catalog import REPORTS

PAGE = Path(__file__).parents[1] / "docs" / "command-line.md"


def table(headings, rows):
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join([f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *lines])


def commands():
    summaries = {name: report.summary for name, report in REPORTS.items()} | OWN_COMMANDS
    return table(("Command", "What it does"), [(f"`{name}`", s) for name, s in summaries.items()])


def option_row(option):
    typed = f"`{option.flag} {option.notation.metavar}`" if option.notation else f"`{option.flag}`"
    opposite = f", `{option.opposite}`" if option.opposite else ""
    default = option.show(option.default) if option.default else ""
    meaning = option.help[0].upper() + option.help[1:]
    return typed + opposite, meaning + (f" (default: {default})" if default else "")


def options():
    return "\n\n".join(
        f"### {part.title()}\n\n{table(('Option', 'Meaning'), map(option_row, declared))}"
        for part, declared in PARTS.items()
    )


def rewritten(page):
    """Return the page with fresh tables between each pair of marks."""
    for write in commands, options:
        mark = f"<!-- {write.__name__} -->"
        before, _, after = re.split(mark, page)
        page = f"{before}{mark}\n{write()}\n{mark}{after}"
    return page


if __name__ == "__main__":
    PAGE.write_text(rewritten(PAGE.read_text("utf-8")), "utf-8")
