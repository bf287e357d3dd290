"""The process behind a simulated Analysis, its estimates, and the repeated experiment."""

from collections.abc import Iterator

from tsterm.analysis.analysis import Analysis
from tsterm.engine.models.arima.fit import Fit
from tsterm.engine.simulation.experiment import Experiment, Replicate, estimate
from tsterm.errors import UsageError
from tsterm.spec.edits import Shown
from tsterm.spec.process import Process
from tsterm.spec.process_options import from_location, redrawn, to_location
from tsterm.spec.spec import Spec


def process(analysis: Analysis) -> Process:
    return _behind(analysis.spec)


def draw_again(spec: Spec, shown: Shown) -> Spec:
    """Move on to the next seed, keeping the model."""
    return spec.varied(location=to_location(redrawn(_behind(spec))))


def _behind(spec: Spec) -> Process:
    if (found := from_location(spec.data.location)) is None:
        raise UsageError("This series is not simulated.", "Simulate a process first.")
    return found


def fit(analysis: Analysis) -> Fit:
    """Return the true model as fitted to the whole draw, whatever model is current."""
    return analysis.step(estimate, process(analysis))


def experiment(analysis: Analysis) -> Experiment:
    return analysis.step(Experiment, process(analysis))


def repeating(analysis: Analysis) -> Iterator[int]:
    """Run the replicates that are still missing, yielding how many are done after each."""
    design, draws = experiment(analysis), analysis.spec.identify.draws
    done = analysis.step(_replicates, design)
    for repeat in range(len(done), draws):
        analysis.progress.report("Drawing and fitting", repeat, draws)
        done[repeat] = design.replicate(repeat, analysis.progress)
        yield repeat + 1


def replicates(analysis: Analysis) -> list[Replicate]:
    """Return the replicates that `repeating` has run so far."""
    return list(analysis.step(_replicates, experiment(analysis)).values())[
        : analysis.spec.identify.draws
    ]


def _replicates(design: Experiment) -> dict[int, Replicate]:
    """Start empty. The cache keeps what has been run, also when the work is abandoned."""
    return {}
