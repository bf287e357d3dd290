"""The process behind a simulated Analysis, its estimates, and the repeated experiment."""

from collections.abc import Iterator

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.processes import from_location
from tsterm.engine.arima.fit import Fit
from tsterm.engine.experiment import Experiment, Trial, estimate
from tsterm.engine.process import Process
from tsterm.errors import UsageError


def process(analysis: Analysis) -> Process:
    if (found := from_location(analysis.spec.source.location)) is None:
        raise UsageError(
            "This series is not simulated, so its truth is unknown.",
            "Draw one with S in the dashboard, or with tsterm simulate.",
        )
    return found


def fit(analysis: Analysis) -> Fit:
    """Return the true model as fitted to the whole draw, whatever model is current."""
    return analysis.step(estimate, process(analysis))


def experiment(analysis: Analysis) -> Experiment:
    return analysis.step(Experiment, process(analysis))


def repeating(analysis: Analysis) -> Iterator[int]:
    """Run the trials that are still missing, yielding how many are done after each."""
    design, draws = experiment(analysis), analysis.spec.draws
    done = analysis.step(_trials, design)
    for repeat in range(len(done), draws):
        analysis.watch.progress("Drawing and fitting", repeat, draws)
        done[repeat] = design.trial(repeat, analysis.watch)
        yield repeat + 1


def trials(analysis: Analysis) -> list[Trial]:
    """Return the trials that `repeating` has run so far."""
    return list(analysis.step(_trials, experiment(analysis)).values())[: analysis.spec.draws]


def _trials(design: Experiment) -> dict[int, Trial]:
    """Start empty. The cache keeps what has been run, also when the work is abandoned."""
    return {}
