"""The views of the Watchlist page, which are of many series, and a batch's rows."""

from tsterm.views.view import View

VIEWS = (
    View(
        "listing.listing",
        "Watchlist",
        "Watchlist; Baselines; Diebold-Mariano",
        name="watchlist.listing",
    ),
    View("preview.of_series", "Preview", "Watchlist; Bands", name="watchlist.preview"),
)
