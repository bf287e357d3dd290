"""What a method returns: a command's JSON, with its keys as attributes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from tsterm.export.answer import Answer
from tsterm.export.records import to_frame, to_json
from tsterm.views.shapes import Chart, Heat, Ribbon, Section, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Record(Mapping[str, Any]):
    """Part of a command's JSON, whose keys are also attributes. A table in it is a DataFrame."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._data = data

    def __getitem__(self, key: str) -> Any:
        value = (self._data if key in self._data else self._whole())[key]
        if isinstance(value, Table):
            return to_frame(value)
        return Record(value) if isinstance(value, Mapping) else value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self:
            raise AttributeError(name)
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._whole())

    def __len__(self) -> int:
        return len(self._whole())

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        return repr(dict(self))

    def _whole(self) -> Mapping[str, Any]:
        return self._data


class Result(Record):
    """A command's whole answer. It prints as the command does."""

    def __init__(self, find: Callable[[], Answer], ready: Mapping[str, Any] | None = None) -> None:
        """With some keys `ready`, the notes and the sections wait until they are asked for."""
        self._find = find
        super().__init__(ready or self._answer.data)

    @cached_property
    def _answer(self) -> Answer:
        return self._find()

    def _whole(self) -> Mapping[str, Any]:
        return self._answer.data

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the finished answer, without the analysis behind it."""
        found = replace(self._answer, sections=tuple(map(_inert, self._answer.sections)))
        return {"_data": found.data, "_answer": found}

    @property
    def table(self) -> pd.DataFrame:
        """What `--csv` prints, with the notes in its `attrs`."""
        frame = to_frame(self._answer.table)
        frame.attrs["notes"] = self._answer.notes
        return frame

    def by_time(self) -> pd.DataFrame:
        """The table, with its times as the index."""
        frame = self.table
        return frame.set_index("time") if "time" in frame else frame

    def to_json(self) -> str:
        return to_json(self._whole())

    def _repr_html_(self) -> str:
        from tsterm.export.notebook import to_html

        return to_html(self._answer.sections, self._answer.notes)

    def plot(self) -> "Figure":
        """Draw the command's charts and tables as a matplotlib figure."""
        from tsterm.export.figure import draw

        return draw(self._answer.sections)

    def __repr__(self) -> str:
        from tsterm.export.text import to_text

        return "\n".join([to_text(self._answer.sections), *self._answer.notes]).rstrip()


def _inert(shape: Any) -> Any:
    """Return a shape without what enter does in the dashboard, which cannot be pickled."""
    if isinstance(shape, Section):
        data = {key: _inert(value) for key, value in shape.data.items()}
        parts = tuple(map(_inert, shape.parts))
        return replace(shape, parts=parts, table=_inert(shape.table), data=data, actions=())
    if isinstance(shape, Chart):
        return replace(shape, actions=None, range_actions=None)
    if isinstance(shape, Ribbon):
        return replace(shape, table=_inert(shape.table))
    return replace(shape, actions=None) if isinstance(shape, Table | Heat) else shape
