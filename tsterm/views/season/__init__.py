"""The views of the Season page."""

from tsterm.views.view import Cost, View

VIEWS = (
    View("cycles.components", "Components", "STL", name="season.components", cost=Cost.SLOW),
    View("cycles.decomposition", command="decompose", name="season.decomposition"),
    View("cycles.periodogram", "Periodogram", "Periodogram", name="season.periodogram"),
    View("cycles.periodogram_as_told", command="decompose", stands_for="season.periodogram"),
    View(
        "cycles.subseries",
        "Subseries",
        "Subseries",
        name="season.subseries",
        cost=Cost.SLOW,
        only="seasons",
    ),
    View("cycles.subseries_as_told", command="decompose", stands_for="season.subseries"),
)
