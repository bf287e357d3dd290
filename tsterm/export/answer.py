"""What a command answers: its sections, with their data and notes gathered."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from tsterm.analysis.analysis import Analysis
from tsterm.errors import DataError, ModelError
from tsterm.views import catalog
from tsterm.views.shapes import Section, Table


@dataclass(frozen=True, eq=False)
class Answer:
    sections: tuple[Section, ...]
    notes: list[str]

    @property
    def data(self) -> dict[str, Any]:
        merged = {key: value for section in self.sections for key, value in section.data.items()}
        merged.pop("notes", None)
        return {**merged, "notes": self.notes}

    @property
    def table(self) -> Table:
        """The numbers of the first section that has any."""
        for section in self.sections:
            if table := table_of(section):
                return table
        raise DataError(f"{self.sections[0].title} has no table here.", "Print it as text instead.")


def table_of(section: Section) -> Table | None:
    return section.table or next((part for part in section.parts if isinstance(part, Table)), None)


def answer(views: Sequence[str], analysis: Analysis) -> Answer:
    """Work out these views. The first must succeed; a later one's refusal becomes a note."""
    sections, notes = [], list(analysis.series.notes)
    for view in views:
        try:
            sections.append(catalog.section(view, analysis))
        except (DataError, ModelError) as refusal:
            if not sections:
                raise
            notes.append(str(refusal))
        else:
            notes += cast(Sequence[str], sections[-1].data.get("notes", ()))
    return Answer(tuple(sections), list(dict.fromkeys(notes)))
