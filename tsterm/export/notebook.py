"""Sections as HTML, which is how a notebook shows a result."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from html import escape

from tsterm.export.figure import NOTEBOOK_DPI, draw, to_bytes, written_columns
from tsterm.export.text import keyless
from tsterm.views.shapes import Chart, Heat, Section, Sentence, Table

MOST_ROWS = 60
"""As for a DataFrame. The whole of a longer table is in the result."""


def to_html(sections: Sequence[Section], notes: Sequence[str] = ()) -> str:
    """Write the tables and sentences as text that can be copied, and the charts as one picture."""
    blocks, charts = [], []
    for section in sections:
        drawn = tuple(part for part in section.parts if isinstance(part, Chart | Heat))
        if drawn:
            charts.append(replace(section, parts=drawn))
        if len(drawn) < len(section.parts):
            blocks.append(f"<h4>{_text(section.title)}</h4>")
        for part in map(keyless, section.parts):
            if isinstance(part, Sentence):
                blocks.append(f"<p>{_text(part.text)}</p>")
            elif isinstance(part, Table):
                blocks.append(_table(part))
    if charts:
        picture = b64encode(to_bytes(draw(charts), "png", NOTEBOOK_DPI)).decode()
        titles = escape(", ".join(section.title for section in charts))
        blocks.append(f'<img alt="{titles}" src="data:image/png;base64,{picture}">')
    blocks += [f"<p><small>{_text(note)}</small></p>" for note in notes]
    return "\n".join(["<div>", *blocks, "</div>"])


def _table(table: Table) -> str:
    heading, *rows = zip(*(texts for texts, _ in written_columns(table, MOST_ROWS)), strict=True)
    hidden = len(table.rows) - len(rows)
    body = "".join(_row(row, "td") for row in rows)
    more = f"<p>and {hidden:,} more</p>" if hidden else ""
    return f"<table><thead>{_row(heading, 'th')}</thead><tbody>{body}</tbody></table>{more}"


def _row(cells: Sequence[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>"


def _text(text: str) -> str:
    """A notebook reads text between two dollar signs as a formula, unless a tag parts them."""
    return escape(text).replace("$", "<span>$</span>")
