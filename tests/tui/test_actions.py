"""What a pane offers under its cursor, carried out by enter."""

import numpy as np
import pytest

from tests.tui.driving import run_async, using
from tsterm.spec.edits import assign
from tsterm.views import catalog
from tsterm.views.actions import Action, Jump, Question
from tsterm.views.shapes import Axis, Chart, Column, Line, Section, Table

NILE = "sample:nile --order 1,0,0"


@pytest.fixture
def focused(monkeypatch):
    """Put some parts in the pane that has the focus at the start."""
    drafts = catalog.drafts

    def put(*parts):
        own = [Section("Test", parts)]
        monkeypatch.setattr(
            catalog, "drafts", lambda view, a: own if view == "orders.table" else drafts(view, a)
        )

    return put


@run_async
async def test_a_row_lists_its_actions_and_one_jumps_to_a_plot(focused):
    def actions(row):
        return [
            Action("set the seed", assign(seed=row)),
            Action("go there", Jump("series.plot", 28, 30)),
        ]

    focused(Table((Column("name"),), [("a",), ("b",), ("c",)], actions=actions))
    async with using(NILE, (80, 24)) as user:
        await user.press("enter")
        assert "Pick one with" in user.text
        await user.press("down", "down", "down", "enter", "enter")
        assert user.spec.forecast.seed == 2
        await user.press("enter", *"go", "enter")
        pane = user.app.workspace.focus.pane
        assert (pane.view, pane.viewport.cursor) == ("series.plot", 28)
        assert "1899" in user.text


@run_async
async def test_a_range_is_marked_with_enter_and_a_question_names_it(focused):
    def actions(first, last):
        ask = Question("Name it", "", lambda text: assign(levels=(first, last, float(text))))
        return [Action("name it", ask)]

    line = Line(np.arange(1.0, 9), np.arange(8.0))
    focused(Chart((line,), Axis("time"), range_actions=actions))
    async with using(NILE, (80, 24)) as user:
        await user.press("left")
        assert "enter mark a range" in user.lines[-1]
        await user.press("enter", "left", "left", "enter", *"50", "enter")
        assert user.spec.forecast.levels == (6, 8, 50)
        assert user.app.workspace.focus.pane.viewport.anchor is None
