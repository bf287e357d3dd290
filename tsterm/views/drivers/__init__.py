"""The views of the Drivers page."""

from tsterm.views.view import View

VIEWS = (
    View(
        "effects.table", "Drivers", "Calendar effect; Event; Regressor; Outlier, shift", "drivers"
    ),
    View("parts.plot", "Parts", "Calendar effect; Event; Regressor", "drivers"),
    View("what_if.plot", "What if", "What if; Regressor; Event", "drivers"),
)
