"""The first rows of a table, turned on their side to fit above a chart."""

from rich.cells import cell_len

from tsterm.render.appearance import Appearance, Row
from tsterm.render.figures import column_writer
from tsterm.views.shapes import Ribbon

GAP = 2
HEIGHT_A_LINE = 5
"""Lines of the pane for each line that a ribbon may take from its chart."""


def draw_ribbon(ribbon: Ribbon, width: int, height: int, appearance: Appearance) -> list[Row]:
    """Give each column of the table a line or, in a low pane, put the first two on one line."""
    table, lines = ribbon.table, []
    rows = table.rows[: width // (GAP + 1)]
    shared = [at for at, column in enumerate(table.columns) if column.style == "shared"]
    for at, column in enumerate(table.columns[: max(height // HEIGHT_A_LINE, 2)]):
        alike = [row[other] for row in rows for other in (shared if at in shared else [at])]
        write = column_writer(alike, column.style, digits=4)
        label = column.key if column.label is None else column.label
        lines.append([appearance.text(text) for text in (label, *(write(row[at]) for row in rows))])
    if height < 2 * HEIGHT_A_LINE:
        return [_paired(lines[0][1:], lines[1][1:], width, appearance)]
    return _aligned(lines, width, appearance)


def _paired(names: list[str], values: list[str], width: int, appearance: Appearance) -> Row:
    line: Row = []
    for name, value in zip(names, values, strict=True):
        lead = f"{' ' * GAP if line else ''}{name} "
        if (width := width - cell_len(lead + value)) < 0:
            break
        line += [appearance.write(lead, "muted"), appearance.write(value, "model", bold=True)]
    return line


def _aligned(lines: list[list[str]], width: int, appearance: Appearance) -> list[Row]:
    drawn: list[Row] = [[] for _ in lines]
    for at, cells in enumerate(zip(*lines, strict=True)):
        size = max(map(cell_len, cells)) + (GAP if at else 0)
        if (width := width - size) < 0:
            break
        for line, (row, text) in enumerate(zip(drawn, cells, strict=True)):
            leads = at > 0 and line == 1
            padded = " " * (size - cell_len(text)) + text
            row.append(appearance.write(padded, "model" if leads else "muted", bold=leads))
    return drawn
