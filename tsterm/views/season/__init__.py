"""The views of the Season page."""

from tsterm.views.view import Cost, View

VIEWS = (
    View("cycles.components", "Components", "STL", name="season.components", cost=Cost.SLOW),
    View("cycles.decomposition", command="decompose", name="season.decomposition"),
    View(
        "cycles.periodogram", "Periodogram", "Periodogram", "decompose", name="season.periodogram"
    ),
    View(
        "cycles.subseries",
        "Subseries",
        "Subseries",
        "decompose",
        name="season.subseries",
        cost=Cost.SLOW,
        only="seasons",
    ),
)
