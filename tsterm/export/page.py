"""The pieces of a web page that loads nothing, runs nothing, and treats every name as text."""

import re
from collections.abc import Iterable
from html import escape

from tsterm import __version__
from tsterm.export import figure
from tsterm.views.shapes import Chart, Section, Sentence, Table
from tsterm.wording import printable

MOST_ROWS = 400
CHART_INCHES = 10.5, 4.0
_STYLE = """
body { margin: 0; background: #fff; color: #1c2430; font: 16px/1.5 system-ui, sans-serif; }
main { max-width: 60rem; margin: 0 auto; padding: 2rem 1.25rem 3rem; }
h1 { margin: 0 0 .5rem; font-size: 1.75rem; line-height: 1.2; overflow-wrap: anywhere; }
h2 { margin: 2rem 0 .5rem; font-size: 1.15rem; }
p { margin: .5rem 0; }
svg, img { display: block; width: 100%; height: auto; }
svg text { font-family: system-ui, sans-serif !important; }
.lead { font-size: 1.25rem; }
.muted, li, footer { color: #566173; font-size: .9rem; }
.verdict { margin: 1rem 0; padding: .6rem 1rem; border-left: 4px solid #8a94a3;
  background: #f5f7fa; color: inherit; font-size: 1rem; }
.verdict.good { border-color: #1f8a4c; }
.verdict.warn { border-color: #c98a00; }
.verdict.bad { border-color: #c0362c; }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .6rem; border-bottom: 1px solid #e1e5eb; text-align: right;
  white-space: nowrap; }
th { color: #566173; font-size: .85rem; }
.text { text-align: left; }
td.text:first-child { white-space: normal; overflow-wrap: anywhere; min-width: 9rem; }
footer { margin-top: 2.5rem; }
@media print { h2 { break-after: avoid; } tr, svg { break-inside: avoid; } }
"""


def page(title: str, blocks: Iterable[str], notes: Iterable[str] = ()) -> str:
    items = "".join(f"<li>{text(note)}</li>" for note in notes)
    body = "\n".join([*blocks, *([heading("Notes"), f"<ul>{items}</ul>"] if items else [])])
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{text(title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n<main>\n"
        f"<h1>{text(title)}</h1>\n{body}\n<footer>Made with tsterm {__version__}.</footer>\n"
        "</main>\n</body>\n</html>\n"
    )


def text(words: str) -> str:
    return escape(printable(words))


def heading(words: str) -> str:
    return f"<h2>{text(words)}</h2>"


def paragraph(words: str, kind: str = "") -> str:
    return f'<p class="{kind}">{text(words)}</p>'


def table(shown: Table) -> str:
    columns = figure.written_columns(shown, MOST_ROWS)
    kinds = [
        ' class="text"' if has_words or at == 0 else "" for at, (_, has_words) in enumerate(columns)
    ]
    head, *rows = (
        "".join(f"<{tag}{kind}>{text(cell)}</{tag}>" for cell, kind in zip(row, kinds, strict=True))
        for at, row in enumerate(zip(*(cells for cells, _ in columns), strict=True))
        for tag in ["td" if at else "th"]
    )
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    hidden = len(shown.rows) - len(rows)
    more = paragraph(f"There are {hidden:,} more rows in an Excel export.", "muted")
    whole = f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>"
    return f'<div class="table">{whole}</div>' + (more if hidden else "")


def picture(chart: Chart, description: str) -> str:
    """Return an SVG without its prologue, whose addresses a page has no use for."""
    drawn = figure.draw([Section("", (chart,))])
    drawn.set_size_inches(*CHART_INCHES)
    svg = figure.to_bytes(drawn, "svg").decode()
    svg = re.sub(r"(?s)<metadata>.*?</metadata>", "", svg[svg.index("<svg") :], count=1)
    svg = re.sub(r' xmlns(:xlink)?="[^"]*"', "", svg, count=2)
    return f'<svg role="img" aria-label="{text(description)}"{svg.removeprefix("<svg")}'


def section(shown: Section) -> str:
    blocks = [heading(shown.title)]
    for part in shown.parts:
        if isinstance(part, Sentence):
            blocks.append(paragraph(part.text))
        elif isinstance(part, Table):
            blocks.append(table(part))
        elif isinstance(part, Chart):
            blocks.append(picture(part, shown.title))
    return "\n".join(blocks)
