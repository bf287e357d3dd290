"""An Analysis's one-step forecasts and variances, each from what was known before it."""

from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.engine.models.arima import forecaster
from tsterm.engine.models.arima.model import FittedArima
from tsterm.engine.models.base import Training
from tsterm.engine.progress import Progress
from tsterm.engine.risk.garch import Garch
from tsterm.engine.risk.walk_forward import Schedule, Walk, walk, walk_variance
from tsterm.spec.model import ModelSpec


def forecasts(analysis: Analysis, schedule: Schedule) -> Walk:
    return analysis.step(_walk, analysis.series, analysis.spec.model, schedule, analysis.progress)


def variances(analysis: Analysis, path: Walk) -> tuple[Garch, ...]:
    spec = analysis.spec.risk
    return analysis.step(walk_variance, path, spec.garch, spec.errors, analysis.progress)


def _walk(series: Series, model: ModelSpec, schedule: Schedule, progress: Progress) -> Walk:
    def choose(known: Series) -> FittedArima:
        return forecaster.fit(Training(known, model, progress=Progress(progress.abandoned)))

    return walk(series, schedule, choose, progress)
