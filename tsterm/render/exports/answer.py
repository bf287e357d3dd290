"""What a command answers: its panels, with their data and notes gathered."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from tsterm.analysis.analysis import Analysis
from tsterm.errors import DataError, ModelError
from tsterm.views import catalog
from tsterm.views.shapes import Panel, Table


@dataclass(frozen=True, eq=False)
class Answer:
    panels: tuple[Panel, ...]
    notes: list[str]

    @property
    def data(self) -> dict[str, Any]:
        merged = {key: value for panel in self.panels for key, value in panel.data.items()}
        merged.pop("notes", None)
        return {**merged, "notes": self.notes}

    @property
    def table(self) -> Table:
        """The numbers of the first panel that has any."""
        for panel in self.panels:
            if table := table_of(panel):
                return table
        raise DataError(f"{self.panels[0].title} has no table here.", "Print it as text instead.")


def table_of(panel: Panel) -> Table | None:
    return panel.table or next((part for part in panel.parts if isinstance(part, Table)), None)


def answer(views: Sequence[str], analysis: Analysis) -> Answer:
    """Work out these views. The first must succeed; a later one's refusal becomes a note."""
    panels, notes = [], list(analysis.series.notes)
    for view in views:
        try:
            panels.append(catalog.panel(view, analysis))
        except (DataError, ModelError) as refusal:
            if not panels:
                raise
            notes.append(str(refusal))
        else:
            notes += cast(Sequence[str], panels[-1].data.get("notes", ()))
    return Answer(tuple(panels), list(dict.fromkeys(notes)))
