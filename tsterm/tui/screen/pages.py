"""The pages, as data: their views, their layouts and the keys in their footers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from tsterm.analysis import modelling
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


@dataclass(frozen=True)
class Page:
    name: str
    arrangements: Mapping[tuple[int, int], Layout]
    focus: str
    """The view that the arrows work on at first."""
    footer: tuple[tuple[str, str], ...]
    """Hints, most useful first: the commands whose keys are shown, and a word for them."""

    @cached_property
    def layouts(self) -> dict[tuple[int, int], Layout]:
        """The arrangements, with every view of the page that they leave out put behind another."""
        folder = VIEWS[self.focus].page
        layouts = dict(self.arrangements)
        for size, layout in layouts.items():
            for view in VIEWS.values():
                placed = views_of(layout)
                if view.page == folder and view.name not in placed:
                    layout = with_view(layout, view.name, view.behind or placed[-1])
            layouts[size] = layout
        return layouts

    @property
    def views(self) -> list[str]:
        return views_of(self.layouts[layouts.LEAST_SIZE])

    def layout(self, width: int, height: int, analysis: Analysis | None) -> Layout:
        return fitted(self.layouts, width, height, analysis)


def fitted(
    by_size: Mapping[tuple[int, int], Layout], width: int, height: int, analysis: Analysis | None
) -> Layout:
    """Return the last layout that fits, without the views that do not apply."""
    fitting = [size for size in by_size if size[0] <= width and size[1] <= height]
    chosen = by_size[fitting[-1] if fitting else layouts.LEAST_SIZE]
    return without(chosen, [view for view in views_of(chosen) if not applies(view, analysis)])


def applies(view: str, analysis: Analysis | None) -> bool:
    only = VIEWS[view].only
    if only is None or analysis is None:
        return only is None
    if only == "prices":
        return analysis.series.is_price
    if only == "amounts":
        return not analysis.series.is_price
    if only == "blends":
        return analysis.spec.model.chosen == "blend"
    if only == "searches":
        return analysis.spec.model.automatic
    if only == "seasons":
        return modelling.period(analysis) > 1
    return from_location(analysis.spec.data.location) is not None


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
        ("garch", "model"), ("errors", "errors"), ("garch_bands", "bands"),
        ("threshold", "threshold"), _HORIZON, _LOG, _UNDO,
    )),
    6: Page("Watchlist", layouts.WATCHLIST, LIST, (
        ("sort", "sort"), ("drop", "drop"), ("ticker", "ticker"),
        ("open", "open"), ("reload", "refresh"), ("export", "export"),
    )),
    7: Page("Drivers", layouts.DRIVERS, "effects.table", (
        ("regressors", "regressors"), ("options", "options"), _HORIZON, _UNDO, ("export", "export"),
    )),
}  # fmt: skip

DIAGNOSE, BACKTEST = 2, 4
"""The pages behind the verdicts on the residuals and on the forecast."""
NAMES = {number: page.name for number, page in PAGES.items()}
