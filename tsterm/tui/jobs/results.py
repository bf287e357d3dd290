"""Everything that the screen may want to know about one Analysis, each as a Job."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from itertools import islice
from typing import Any

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.arima.criteria import LABELS
from tsterm.engine.progress import Progress
from tsterm.errors import ModelError
from tsterm.render.strokes import load_plotext
from tsterm.spec.spec import Spec
from tsterm.tui.jobs.scheduler import Job
from tsterm.tui.screen import pages
from tsterm.views import catalog
from tsterm.views.drivers.words import status_terms
from tsterm.views.shapes import Section

SKETCH = "sketch:"
"""Marks the job that gives a view's first draft, without waiting for the kernel or a search."""
STATUS_JOBS = {
    "automatic": "model.automatic.automatic_values",
    "residuals": "diagnose.advice.residual_verdict",
    "advice": "diagnose.advice.advice",
    "verdict": "backtest.verdict.standing",
    "track record": "diagnose.advice.track_record",
}
"""What the form, the status line and the advice say, and the functions of `views` that say it."""
REST = 0.06
"""Seconds that the status jobs hold back, so that they never delay the panes."""


@dataclass(frozen=True)
class ModelSummary:
    """The fitted model, as the status line gives it."""

    settled: Spec
    score: str
    transform: str
    terms: tuple[str, ...]
    """What the model has besides its order, such as `with drift`."""
    drivers: tuple[str, ...] = ()
    """The calendar, regressors, events and exclusions of the chosen forecaster."""


class Results:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.asked = time.monotonic()
        self._jobs: dict[str, Job] = {}

    def job(self, name: str) -> Job:
        """Return the job for `model`, a status job, a view or a view's sketch."""
        if name not in self._jobs:
            # The job must not refer back to this object: a cycle would keep old sections in memory.
            rest = REST if name == next(iter(STATUS_JOBS)) else 0.0
            self._jobs[name] = Job(name, partial(_drafts, name, self.analysis), rest)
        return self._jobs[name]

    def latest(self, view: str) -> Any:
        """Return a view's fullest section so far, its failure, or None."""
        return self.job(view).result or self.job(SKETCH + view).result

    def queue(self, views: Sequence[str], can_fit: bool) -> list[Job]:
        """Return the jobs behind these views and the lines around them, cheapest first."""
        views = sorted(views, key=lambda view: pages.VIEWS[view].cost)
        names = [SKETCH + view for view in views if pages.VIEWS[view].sketched]
        if can_fit:
            names = [name for name in names if not self.job(name.removeprefix(SKETCH)).done]
            names += ["model", *views, *STATUS_JOBS]
        return [self.job(name) for name in names]


def _drafts(name: str, analysis: Analysis, progress: Progress) -> Iterable[Any]:
    analysis = replace(analysis, progress=progress)
    if name == "model":
        load_plotext()  # A dense series is drawn without it, so the forecast would stall a key.
        return [_summary(analysis)]
    if name in STATUS_JOBS:
        return [_function(STATUS_JOBS[name])(analysis)]
    if name.startswith(SKETCH):
        return _sketches(name.removeprefix(SKETCH), analysis)
    return catalog.drafts(name, analysis)


def _function(path: str) -> Callable[[Analysis], Any]:
    module, name = path.rsplit(".", 1)
    function: Callable[[Analysis], Any] = getattr(import_module(f"tsterm.views.{module}"), name)
    return function


def _sketches(view: str, analysis: Analysis) -> Iterator[Section]:
    """Yield the first draft, and again once the differencing is chosen, which needs no fit."""
    early = not modelling.is_prepared(analysis)
    yield from islice(catalog.drafts(view, analysis), 1)
    if early:
        try:
            modelling.prepared_data(analysis)
        except ModelError:
            return
        yield from islice(catalog.drafts(view, analysis), 1)


def _summary(analysis: Analysis) -> ModelSummary:
    model, criterion = modelling.arima(analysis), analysis.spec.model.criterion
    score = f"{model.fit.score(criterion):.1f}".replace("inf", "undefined")
    regression = model.regression
    terms = {
        "with drift": regression.constant == "drift",
        "+ trend": regression.trend,
        "+ Fourier": regression.fourier,
    }
    return ModelSummary(
        modelling.settled(analysis),
        f"{LABELS[criterion]} {score}",
        model.transform.label,
        tuple(term for term, present in terms.items() if present),
        tuple(status_terms(analysis)),
    )
