"""Results for a series that has only grown since its model was searched for."""

import time
from collections.abc import Sequence

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.updating import updated
from tsterm.data.series import Series
from tsterm.tui.jobs.results import SKETCH, STATUS_JOBS, Results
from tsterm.tui.jobs.scheduler import Job
from tsterm.tui.screen import pages
from tsterm.views.view import Cost

SEARCH_SECONDS = 900.0
"""A followed series is searched again this often, however little it has grown."""
UNHURRIED = 3.0
"""Nobody waits for an update, so it may take this much longer before the panes are dimmed."""


class UpdatedResults(Results):
    """The verdicts, and the panes that take many fits, stay those of the last search."""

    def __init__(self, analysis: Analysis, searched: Results) -> None:
        super().__init__(analysis)
        self.searched = searched
        self.asked += UNHURRIED

    def job(self, name: str) -> Job:
        view = pages.VIEWS.get(name)
        if name in STATUS_JOBS or (
            view and (view.cost == Cost.MANY_FITS or view.page == "backtest")
        ):
            return self.searched.job(name)
        return super().job(name)

    def queue(self, views: Sequence[str], can_fit: bool) -> list[Job]:
        jobs = super().queue(views, can_fit)
        return [job for job in jobs if not (can_fit and job.name.startswith(SKETCH))]


def update(results: Results, series: Series) -> UpdatedResults | None:
    """Carry the last search on to a newer reading, or return None if it is time for another."""
    searched = results.searched if isinstance(results, UpdatedResults) else results
    has_failed = isinstance(searched.job("model").result, Exception)
    if has_failed or time.monotonic() - searched.asked > SEARCH_SECONDS:
        return None
    analysis = updated(searched.analysis, series)
    return UpdatedResults(analysis, searched) if analysis else None
