"""The pages, as data: their views, their layouts and the keys in their footers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from tsterm.analysis import modelling, risk, totals
from tsterm.analysis.analysis import Analysis
from tsterm.spec.process_options import from_location
from tsterm.tui.screen import layouts
from tsterm.tui.screen.tiling import Layout, views_of, with_view, without
from tsterm.views import catalog

VIEWS = {name: view for name, view in catalog.VIEWS.items() if view.label}
"""The views that have a pane."""

FORECAST = "forecast.plot"
"""The view that, maximised, opens out into `layouts.FULL_FORECAST`."""
LISTED = LIST, PREVIEW = "watchlist.listing", "watchlist.preview"
"""The views that the watchlist supplies. All others are of the current analysis."""


Arrangements = Mapping[tuple[int, int], Layout]
"""Layouts by the least width and height that each needs."""
Traits = frozenset[str]
"""The kinds of analysis that one is, as a view's `only` names them."""


@dataclass(frozen=True, eq=False)
class Page:
    name: str
    arrangements: Arrangements
    focus: str
    """The view that the arrows work on at first, if it is in front."""
    footer: tuple[tuple[str, str], ...]
    """Hints, most useful first: the commands whose keys are shown, and a word for them."""
    variants: Mapping[str, Arrangements] = field(default_factory=dict)
    """Where its panes go instead, for an analysis with one of these traits."""

    @cached_property
    def views(self) -> list[str]:
        return [view.name for view in VIEWS.values() if view.page == VIEWS[self.focus].page]

    @lru_cache(maxsize=32)  # noqa: B019 (the pages live as long as the program)
    def layout(self, width: int, height: int, traits: Traits) -> Layout:
        """Return the layout for a size, with any view that it leaves out put behind another."""
        suited = (each for trait, each in self.variants.items() if trait in traits)
        by_size = next(suited, self.arrangements)
        layout = fitting(by_size, width, height)
        placed = views_of(layout)
        for view in self.views:
            if view not in placed:
                layout = with_view(layout, view, VIEWS[view].behind or placed[-1])
        return applicable(layout, traits)


def fitting(by_size: Arrangements, width: int, height: int) -> Layout:
    """Return the last layout that fits."""
    sizes = [size for size in by_size if size[0] <= width and size[1] <= height]
    return by_size[sizes[-1] if sizes else layouts.LEAST_SIZE]


def applicable(layout: Layout, traits: Traits) -> Layout:
    absent = [view for view in views_of(layout) if VIEWS[view].only not in (None, *traits)]
    return without(layout, absent)


def traits_of(analysis: Analysis) -> Traits:
    series, spec = analysis.series, analysis.spec
    holds = {
        "amounts": spec.forecast.total or totals.can_be_totalled(series),
        "blends": spec.model.chosen == "blend",
        "metrics": risk.is_metric(analysis),
        "assets": risk.is_asset(analysis),
        "pairs": spec.identify.other,
        "searches": spec.model.automatic,
        "seasons": modelling.period(analysis) > 1,
        "simulations": from_location(spec.data.location),
        "thresholds": spec.forecast.threshold is not None,
    }
    return frozenset(trait for trait, is_so in holds.items() if is_so)


_ORDERS = (("raise_p lower_p", "AR"), ("raise_d lower_d", "diff"), ("raise_q lower_q", "MA"))
_LOG, _AUTO, _UNDO = ("log", "log"), ("auto", "auto"), ("undo", "undo")
_HORIZON = ("longer shorter", "horizon")

PAGES = {
    1: Page("Model", layouts.MODEL, "orders.table", (
        *_ORDERS, ("seasonal", "season"), _AUTO, ("open", "open"), _LOG, _HORIZON, _UNDO,
        ("ticker", "ticker"), ("export", "export"),
    )),
    2: Page("Diagnose", layouts.DIAGNOSE, "checks.tests", (
        *_ORDERS, ("fewer_lags more_lags", "lags"), ("advice", "advice"), _LOG, _AUTO, _UNDO,
    )),
    3: Page("Season", layouts.SEASON, "season.components", (
        ("period", "period"), _LOG, ("seasonal_difference", "seasonal diff"),
        ("fourier", "Fourier"), _AUTO, _UNDO,
    )),
    4: Page("Backtest", layouts.BACKTEST, "backtest.scores", (
        *_ORDERS, ("pin", "keep as rival"), _HORIZON, _LOG, ("blend", "blend"), _AUTO, _UNDO,
    )),
    5: Page("Risk", layouts.RISK, "volatility.plot", (
        ("threshold", "threshold"), ("garch", "GARCH"), ("errors", "errors"),
        ("garch_bands", "bands"), _HORIZON, _LOG, _UNDO,
    ), {"metrics": layouts.RISK_OF_A_METRIC}),
    6: Page("Watchlist", layouts.WATCHLIST, LIST, (
        ("find", "search"), ("sort", "sort"), ("group", "group"), ("export", "export"),
        ("drop", "drop"), ("ticker", "ticker"), ("open", "open"), ("reload", "refresh"),
    )),
    7: Page("Drivers", layouts.DRIVERS, "effects.table", (
        ("other", "second series"), _HORIZON, _UNDO, ("export", "export"),
    ), {"pairs": layouts.DRIVERS_OF_A_PAIR}),
}  # fmt: skip

DIAGNOSE, BACKTEST, DRIVERS = 2, 4, 7
"""The pages behind the status line's verdicts and terms."""
NAMES = {number: page.name for number, page in PAGES.items()}
