"""A grid of scores, shaded by support, with the current, best and inadmissible cells marked."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from rich.segment import Segment
from rich.style import Style

from tsterm.render.appearance import Appearance, Row
from tsterm.render.prose import shorten, wrap
from tsterm.views.shapes import Heat, HeatCell

Cell = tuple[int, int]
GUTTER = 3
WIDEST = 13
LARGE = 1000
"""From this size on, scores are easier to compare as distances from the best."""


@dataclass(frozen=True)
class HeatLayout:
    """Where the cells of a heat table lie, from its top left corner."""

    size: Cell
    """The rows and columns that there are."""
    cursor: Cell
    rows: range
    columns: range
    """Those that are shown."""
    cell_height: int
    cell_width: int

    def cell_at(self, column: int, line: int) -> Cell | None:
        down, across = (line - 1) // self.cell_height, (column - GUTTER) // self.cell_width
        inside = 0 <= down < len(self.rows) and 0 <= across < len(self.columns)
        return (self.rows[down], self.columns[across]) if inside else None


def draw_heat(
    heat: Heat, width: int, height: int | None, cursor: Cell | None, appearance: Appearance
) -> tuple[list[Row], HeatLayout]:
    """Draw the grid, and below it the detail of the cell under the cursor."""
    size = len(heat.cells), len(heat.cells[0])
    row, column = cursor or heat.current or heat.best or (0, 0)
    at = min(max(row, 0), size[0] - 1), min(max(column, 0), size[1] - 1)
    texts, relative = _figures(heat, (width - GUTTER) // size[1])
    needed = max(len(text) for texts_across in texts for text in texts_across) + 1
    cell_width = min(max((width - GUTTER) // size[1], needed, 3), max(WIDEST, needed + 1))
    detail = [
        line
        for text in heat.cells[at[0]][at[1]].detail
        for line in wrap(appearance.text(text), width)
    ]
    # Room is kept for the longest detail, so that the grid stays still as the cursor moves.
    kept = max(len(cell.detail) for cells in heat.cells for cell in cells) + 1
    room = size[0] if height is None else max(height - 1 - (height > 4), 1)
    rows = _around(at[0], size[0], room)
    columns = _around(at[1], size[1], max((width - GUTTER) // cell_width, 1))
    cell_height = min(max((room - kept) // size[0], 1), 3)
    grid = HeatLayout(size, at, rows, columns, cell_height, cell_width)

    corner = f"{heat.row_name}\\{heat.column_name}"[:GUTTER].ljust(GUTTER)
    pad = cell_width - needed
    numbers = (str(n).rjust(needed - 1 + (pad + 1) // 2).ljust(cell_width) for n in columns)
    lines = [[appearance.write(corner + "".join(numbers), "muted", bold=True)]]
    for down in rows:
        for part in range(cell_height):
            middle = part == (cell_height - 1) // 2
            lines.append([appearance.write(f"{down if middle else '':>2} ", "muted", bold=True)])
            for across in columns:
                text = _marked(heat, (down, across), texts[down][across], needed, pad, appearance)
                style = _style(heat, (down, across), (down, across) == cursor, appearance)
                lines[-1].append(Segment(text if middle else " " * cell_width, style))
    tone = "warn" if heat.cells[at[0]][at[1]].flagged else "plain"
    lines += [[appearance.write(line, tone)] for line in detail]
    key = ["Δ from * best" if relative else "* best", "◂ current"]
    if any(cell.flagged for cells in heat.cells for cell in cells):
        key.append("! inadmissible")
    lines.append(
        [appearance.write(shorten(appearance.text("  ".join(key)), width, appearance), "muted")]
    )
    return lines[:height], grid


def _around(centre: int, count: int, room: int) -> range:
    start = min(max(centre - room // 2, 0), max(count - room, 0))
    return range(start, min(start + room, count))


def _figures(heat: Heat, room: int) -> tuple[list[list[str]], bool]:
    """Write small scores that fit in full, and others as distances from the best. Say which."""
    values = [cell.value for cells in heat.cells for cell in cells if _is_scored(cell)]
    best = heat.cells[heat.best[0]][heat.best[1]].value if heat.best else None
    base = min((v for v in values if v is not None), default=0.0) if best is None else best

    def written(write: Callable[[float], str]) -> list[list[str]]:
        return [
            [write(c.value or 0.0) if _is_scored(c) else "·×"[c.flagged] for c in cells]
            for cells in heat.cells
        ]

    def distance(value: float) -> str:
        gap = value - base
        forms = [f"{gap:+z.1f}", f"{gap:+z.0f}", f"{gap:z.0f}"] if gap else ["0"]
        # From 10 on the decimal tells nothing, and would take the space between two cells.
        forms = forms[abs(gap) >= 9.95 :]
        beyond = "<0" if gap < 0 else ">9".ljust(room - 1, "9")
        return next((form for form in forms if len(form) < max(room, 3)), beyond)

    texts = written(lambda value: f"{value:z.1f}")
    # A mark follows the figure, and a space parts it from the next.
    if abs(base) < LARGE and all(len(text) + 2 <= room for across in texts for text in across):
        return texts, False
    return written(distance), True


def _is_scored(cell: HeatCell) -> bool:
    return cell.value is not None and math.isfinite(cell.value)


def _marked(heat: Heat, at: Cell, text: str, needed: int, pad: int, appearance: Appearance) -> str:
    cell = heat.cells[at[0]][at[1]]
    marks = "*" * (at == heat.best) + "◂" * (at == heat.current)
    marks += "!" * (cell.flagged and _is_scored(cell))
    text = text.rjust(min(needed - 1 + (pad + 1) // 2, needed + pad - len(marks))) + marks
    return appearance.text(text.ljust(needed + pad)[: needed + pad])


def _style(heat: Heat, at: Cell, under_cursor: bool, appearance: Appearance) -> Style:
    cell = heat.cells[at[0]][at[1]]
    bold = at in (heat.best, heat.current)
    if under_cursor:
        return appearance.style("accent", bold=True, reverse=True)
    if cell.flagged or cell.value is None:
        return appearance.style("model" if at == heat.current else "muted", bold=bold)
    ink = "model" if at == heat.current else "plain"
    if not appearance.painted:
        return appearance.style("good" if ink == "plain" and cell.heat > 0.8 else ink, bold=bold)
    strength = 0.05 + 0.45 * round(cell.heat**2, 2)
    return appearance.style(ink, appearance.wash("band", strength), bold)
