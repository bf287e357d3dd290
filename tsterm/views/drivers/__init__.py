"""The views of the Drivers page."""

from tsterm.views.view import Cost, View

VIEWS = (
    View(
        "effects.table", "Drivers", "Calendar effect; Event; Regressor; Outlier, shift", "drivers"
    ),
    View("parts.plot", "Parts", "Calendar effect; Event; Regressor", "drivers"),
    View("what_if.plot", "What if", "What if; Regressor; Event", "drivers"),
    View(
        "relation.lead",
        "Lead",
        "Cross-correlation; Significance band",
        behind="what_if.plot",
        cost=Cost.SLOW,
    ),
    View("relation.lead_as_asked", command="relate"),
    View(
        "relation.spread",
        "Spread",
        "Cointegration",
        "relate",
        behind="effects.table",
        cost=Cost.SLOW,
    ),
)
