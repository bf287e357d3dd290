"""Type a process, and see its roots and a draw from it at once."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.events import DescendantFocus
from textual.widgets import Static

from tsterm.engine.simulation.sampler import Sampler, name_of
from tsterm.errors import ModelError, UsageError
from tsterm.render.appearance import Appearance
from tsterm.spec import process_options
from tsterm.spec.data import DataSpec
from tsterm.spec.process import Process
from tsterm.spec.process_options import KIND, KINDS, SETTINGS
from tsterm.spec.spec import Spec
from tsterm.tui.dialogs.controls import Chooser, Preview
from tsterm.tui.dialogs.dialog import Dialog, box, entry
from tsterm.views.model.process import verdicts
from tsterm.views.shapes import Axis, Chart, Line, Sentence

PREVIEWED = 2000
"""The most values that the preview draws."""
LABEL_WIDTH = 14
KEYS = "↑↓ move · ^n draw again · enter analyse · esc close"


class SimulateDialog(Dialog[Spec]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("up", "app.focus_previous"),
        ("down", "app.focus_next"),
        ("ctrl+n", "redraw"),
        ("enter", "accept"),
    ]
    DEFAULT_CSS = f"""
    SimulateDialog .box {{ width: 110; height: 24; }}
    SimulateDialog .form {{ width: 30; margin-right: 2; }}
    SimulateDialog .form Horizontal {{ height: 1; }}
    SimulateDialog .form Static {{ width: {LABEL_WIDTH}; }}
    SimulateDialog .form Input, SimulateDialog Preview {{ width: 1fr; }}
    SimulateDialog Chooser {{ margin-bottom: 1; }}
    """

    def __init__(self, appearance: Appearance, current: DataSpec) -> None:
        """It starts from the current source, if that is simulated."""
        super().__init__()
        process = process_options.from_location(current.location) or Process(ar=(0.7,))
        typed = process_options.to_settings(process)
        self._appearance = appearance
        self._kind = Chooser("kind".ljust(LABEL_WIDTH - 1), appearance)
        self._kind.offer(list(KINDS), process.kind)
        self._entries = {
            name: entry(typed.get(name, ""), option.show(getattr(Process, name)), name)
            for name, option in SETTINGS.items()
        }
        self._rows = {
            name: Horizontal(Static(name.replace("_", " "), classes="muted"), field)
            for name, field in self._entries.items()
        }
        self._preview, self._help = Preview(appearance), Static(classes="muted", markup=False)

    def compose(self) -> ComposeResult:
        form = Vertical(self._kind, *self._rows.values(), classes="form")
        yield box("Simulate", KEYS, Horizontal(form, self._preview), self._help)

    def on_mount(self) -> None:
        self._update()

    def on_descendant_focus(self, event: DescendantFocus) -> None:
        text = SETTINGS.get(event.widget.id or "", KIND).help
        self._help.update(self._appearance.text(f"{text[0].upper()}{text[1:]}."))

    def on_chooser_changed(self) -> None:
        self._update()

    def on_input_changed(self) -> None:
        self._update()

    def on_input_submitted(self) -> None:
        self.action_accept()

    def action_redraw(self) -> None:
        if process := self._update():
            self._entries["seed"].value = str(process_options.redrawn(process).seed)

    def action_accept(self) -> None:
        if process := self._update():
            period = int(process.period) if process.is_seasonal else None
            self.dismiss(Spec.of(DataSpec(process_options.to_location(process)), period=period))

    def _update(self) -> Process | None:
        """Show the fields of the chosen kind and their process; return it if it can be drawn."""
        names = KINDS[KIND.parse(self._kind.value)]
        for name, row in self._rows.items():
            row.display = name in names
        typed = {name: self._entries[name].value.strip() or None for name in names}
        try:
            process = process_options.from_settings({"kind": self._kind.value, **typed})
        except UsageError as refusal:
            self._preview.show(Sentence(str(refusal).removeprefix("--"), "bad"))
            return None
        try:
            values = Sampler(replace(process, n=min(process.n, PREVIEWED))).draw()
        except ModelError as refusal:
            self._preview.show(*verdicts(process), Sentence(str(refusal), "bad"))
            return None
        line = Line(np.arange(float(len(values))), values)
        self._preview.show(*verdicts(process), Chart((line,), Axis("time"), name_of(process)))
        return process
