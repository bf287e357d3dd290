"""The state of the dashboard: one current Spec, its series, and the results on their way."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from tsterm import faults
from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.diagnosis import chosen_lags
from tsterm.analysis.opening import open_series
from tsterm.data.series import Series
from tsterm.engine import warmup
from tsterm.engine.cache import Cache
from tsterm.engine.stats.correlation import default_lags
from tsterm.errors import TstermError, UsageError
from tsterm.sources import recents
from tsterm.spec.arguments import check
from tsterm.spec.data import DataSpec
from tsterm.spec.edits import Edit, Shown
from tsterm.spec.spec import Spec
from tsterm.tui.jobs.background import Post, in_background
from tsterm.tui.jobs.loader import Loader
from tsterm.tui.jobs.results import SKETCH, STATUS_JOBS, ModelSummary, Results
from tsterm.tui.jobs.scheduler import Job, Scheduler
from tsterm.tui.jobs.updates import update
from tsterm.tui.screen.pages import LISTED
from tsterm.tui.state.history import UndoStack
from tsterm.tui.watchlist.review import Watchlist
from tsterm.tui.watchlist.sources import is_shared
from tsterm.views.shapes import Sentence, Tone

if TYPE_CHECKING:
    from tsterm.tui.jobs.following import Following

CACHE_BYTES = 320 * 1024**2
"""With the libraries and the work in hand, this keeps a million points under a gigabyte."""
PATIENCE = 0.25
"""Seconds after a change before the wait counts as slow."""
AT_ONCE, GATHER, TRICKLE = 0.0, 0.02, 0.1
"""Seconds until a paint: of a key or the last pane; of a pane that others will follow, so that
quick ones share a frame and a slow one holds up none; and of progress or a draft."""


def validate(analysis: Analysis) -> None:
    """Refuse a transform or an order that cannot work, skipping every search for one that can."""
    spec = analysis.spec
    check(spec)
    box_cox = None if spec.model.box_cox == "auto" else spec.model.box_cox
    log = False if spec.model.box_cox == "auto" else spec.model.log
    modelling.validate(
        analysis.varied(log=log, box_cox=box_cox, outliers=spec.model.outliers and None)
    )


def explain(failure: Exception) -> str:
    if isinstance(failure, TstermError):
        return str(failure)
    return faults.report(failure)


class Session:
    """Its methods run on the UI thread, and none of them waits."""

    def __init__(
        self,
        spec: Spec,
        post: Post,
        changed: Callable[[float], None],
        following: "Following | None" = None,
        watched: Sequence[Spec] = (),
    ) -> None:
        """`changed` is told for how many seconds the news may wait to be painted."""
        self.history = UndoStack(spec)
        self.cache = Cache(CACHE_BYTES)
        self.results: Results | None = None
        """None until a series has been read."""
        self.compiling = False
        self.cancelled = False
        self.seasonal_keys = False
        self.notice: Sentence | None = None
        self._waiting_notice: Sentence | None = None
        self.automatic_values: dict[str, object] = {}
        """What the options that are left to the data came to last, by name."""
        self._post, self._changed, self._following = post, changed, following
        self._scheduler = Scheduler(post, self._advanced)
        self._loader = Loader(post, self._read, lambda failure: self.say(explain(failure), "bad"))
        self._views: Sequence[str] = ()
        self._last_order = Spec()
        self.watchlist = Watchlist(watched, self, partial(in_background, post), following)

    @property
    def spec(self) -> Spec:
        return self.history.present

    @property
    def analysis(self) -> Analysis | None:
        return self.results.analysis if self.results else None

    @property
    def loading(self) -> DataSpec | None:
        return self._loader.request

    @property
    def working(self) -> Job | None:
        return self._scheduler.current

    @property
    def busy(self) -> bool:
        return bool(self.working or self.loading or self.compiling or self.watchlist.reading)

    @property
    def patience(self) -> float:
        """Seconds until the wait for the current results counts as slow, and is shown."""
        return self.results.asked + PATIENCE - time.monotonic() if self.results else 0.0

    @property
    def slow(self) -> bool:
        return self.patience <= 0

    @property
    def elsewhere(self) -> str | None:
        """The name of the watchlist's selected row, if it is in sight and is not the analysis."""
        return self.watchlist.elsewhere if any(view in LISTED for view in self._views) else None

    @property
    def follows(self) -> bool:
        return bool(self._following and self._following.covers(self.spec.data))

    @property
    def summary(self) -> ModelSummary | None:
        result = self.results and self.results.job("model").result
        return result if isinstance(result, ModelSummary) else None

    @property
    def shown(self) -> Shown:
        """While a search runs, the order on screen is the one from before it."""
        spec, analysis = self.spec, self.analysis
        if self.summary:
            spec = self.summary.settled
        elif spec.model.automatic:
            failed = self.results and self.results.job("model").done
            last = Spec() if failed else self._last_order
            spec = spec.varied(
                order=last.model.order or (0, spec.model.diff or 0, 0), seasonal=last.model.seasonal
            )
        if analysis is None:
            return Shown(spec, transformed=bool(spec.model.log))
        period = modelling.period(analysis)
        if period == 1:
            spec = spec.varied(seasonal=None)
        return Shown(
            spec,
            period,
            modelling.horizon(analysis),
            chosen_lags(analysis) or default_lags(len(analysis.series), period),
            self.spec.model.box_cox is not None or modelling.transform(analysis).lam is not None,
            self.seasonal_keys and period > 1,
        )

    def start(self, series: Series | None) -> None:
        """Show a series that has been read already, or else read the Spec's source."""
        if not warmup.is_compiled():
            self.compiling = True
            in_background(self._post, warmup.compile_engine, self._compiled)
        if self._following:
            self._following.start(lambda: self._post(self._follow))
            self._say_waiting(f"Waiting for data from {self.spec.data.location}…")
        elif series is None:
            self._loader.load(self.spec.data, self._begin)
        else:
            self._begin(series)

    def close(self) -> None:
        self._scheduler.want(())
        if self._following:
            self._following.stop()

    def say(self, text: str, tone: Tone = "plain") -> None:
        """Put a line in place of the advice, until the next key."""
        self.notice = Sentence(text, tone)
        self._changed(AT_ONCE)

    def _say_waiting(self, text: str) -> None:
        """Say something that the next reading of a followed source takes back."""
        self.say(text, "muted")
        self._waiting_notice = self.notice

    def latest(self, view: str) -> Any:
        """Return a view's fullest section so far, its failure, or None."""
        if view in LISTED:
            return self.watchlist.latest(view)
        return self.results and self.results.latest(view)

    def work_on(self, views: Sequence[str]) -> None:
        """Work on these views, and on no others."""
        if views != self._views:
            self._views, self.cancelled = views, False
            self.requeue()

    def edit(self, edit: Edit) -> None:
        """Apply an edit, or raise its refusal and change nothing."""
        spec = edit(self.spec, self.shown)
        if self.elsewhere and not is_shared(self.spec, spec):
            raise UsageError(f"{self.elsewhere} has no model to change.", "Select a series.")
        if spec.data != self.spec.data:
            # Keys pressed while the data is read are kept: the edit is made again on arrival.
            self._loader.fetch(spec.data, lambda new: self._go(edit(self.spec, self.shown), new))
            self._changed(AT_ONCE)
        elif self.analysis is None:
            self.history.record(spec)
            self._changed(AT_ONCE)
        else:
            self._go(spec, self.analysis.series)

    def open(self, spec: Spec) -> None:
        """Start afresh on a source. If it cannot be read, the present analysis stays."""

        def arrive(series: Series) -> None:
            self._go(spec, series)
            self._announce(series)

        self._loader.load(spec.data, arrive)
        self._changed(AT_ONCE)

    def _announce(self, series: Series) -> None:
        """Say what was picked, dropped or treated as missing, and note the source as recent."""
        recents.remember(self.spec.data)
        if series.notes and not self.spec.data.location.startswith("sample:"):
            self.say(" ".join(series.notes))

    def reload(self) -> None:
        """Carry on with what was cancelled, or else read the source again."""
        if self.cancelled:
            self.cancelled = False
            self.requeue()
        else:
            self._loader.load(self.spec.data, self.renew)

    def visit(self, spec: Spec, series: Series) -> None:
        """Go to the series that is selected on the watchlist, which has read it already."""
        self._adopt(spec, series, partial(self.history.pass_through, spec))

    def renew(self, series: Series) -> None:
        """Take a newer reading of the same source, keeping every choice."""
        self._adopt(self.spec, series)

    def travel(self, back: bool) -> None:
        """Undo, or redo."""
        stack = self.history.past if back else self.history.future
        if not stack:
            raise UsageError(f"There is nothing to {'undo' if back else 'redo'}.")
        spec = stack[-1]

        def arrive(series: Series) -> None:
            if stack and stack[-1] is spec:
                self._adopt(spec, series, partial(self.history.travel, back))

        self._loader.fetch(spec.data, arrive)

    def cancel(self) -> bool:
        """Stop the load, or else the computing, and say whether there was any."""
        if self.loading:
            self._loader.request = None
        elif self.working:
            self.cancelled = True
            self.requeue()
        else:
            return False
        return True

    def _begin(self, series: Series) -> None:
        self.renew(series)
        self._announce(series)

    def _advanced(self, job: Job) -> None:
        if job.done and isinstance(job.result, Exception):
            explain(job.result)  # A fault is logged even where no pane would show it.
        elif job.done and job.name == "automatic":
            self.automatic_values = job.result
        following = self.working
        is_last_pane = job.name not in STATUS_JOBS and following and following.name in STATUS_JOBS
        if job.done and (following is None or is_last_pane):
            self._changed(AT_ONCE)
        else:
            self._changed(GATHER if job.done or job.name.startswith(SKETCH) else TRICKLE)
        self._follow()

    def _follow(self) -> None:
        """Take new points once all work is done, or a fast stream would starve the verdict."""
        if self._following is None or self.working or self.watchlist.reading:
            return
        reading = self._following.take(self.spec.data)
        if isinstance(reading, TstermError):
            self._say_waiting(f"Waiting for data. {reading}")
        elif reading is not None:
            if self.notice is self._waiting_notice:
                self.notice = None
            self._grow(reading)
            self._follow()  # There may be nothing to work out.

    def _grow(self, series: Series) -> None:
        """Update the model, or search again if it is time."""
        results = update(self.results, series) if self.results else None
        self.watchlist.grow(keeps_models=results is not None)
        self._adopt(self.spec, series, results=results)

    def _compiled(self, result: object) -> None:
        self.compiling = False
        self.requeue()

    def _read(self, source: DataSpec) -> Series:
        """This runs off the UI thread, so it also detects the period that every key needs."""
        series = self._following.read(source) if self._following else open_series(source)
        modelling.period(Analysis(series, cache=self.cache))
        return series

    def _go(self, spec: Spec, series: Series) -> None:
        if self.analysis and (spec, series) == (self.spec, self.analysis.series):
            return
        validate(Analysis(series, spec, self.cache))
        self._adopt(spec, series, partial(self.history.record, spec))

    def _adopt(
        self,
        spec: Spec,
        series: Series,
        note: Callable[[], None] = lambda: None,
        results: Results | None = None,
    ) -> None:
        """Make a Spec current. Every change comes through here; `note` updates the history."""
        self._last_order = self.shown.settled if spec.data == self.spec.data else Spec()
        note()
        self._loader.keep(spec.data, series)
        self.results, self.cancelled = results or Results(Analysis(series, spec, self.cache)), False
        self.watchlist.take(self.results.analysis)
        self.requeue()

    def requeue(self) -> None:
        own = [view for view in self._views if view not in LISTED]
        jobs = self.results.queue(own, not self.compiling) if self.results else []
        if self._views and not (own or self.compiling or self.cancelled):
            # The verdicts on the selected row wait for its preview, but not for a long list.
            preview, filling = self.watchlist.queue()
            jobs = [*jobs[:1], *preview, *jobs[1:], filling]
        self._scheduler.want(jobs if self._views and not self.cancelled else [])
        self._changed(AT_ONCE)
