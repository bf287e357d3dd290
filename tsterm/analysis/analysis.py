"""A series and a Spec, with the cache that their results are kept in."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, TypeVarTuple, cast

from tsterm.data.series import Series
from tsterm.engine.cache import Cache
from tsterm.engine.models.arima.model import FittedArima
from tsterm.engine.models.base import Training
from tsterm.engine.progress import Progress
from tsterm.spec.spec import Spec

Result = TypeVar("Result")
Inputs = TypeVarTuple("Inputs")


@dataclass(frozen=True, eq=False)
class Analysis:
    """What every result is a function of. The modules beside this one hold those functions."""

    series: Series
    spec: Spec = field(default_factory=Spec)
    cache: Cache = field(default_factory=Cache)
    progress: Progress = field(default_factory=Progress)
    fixed: FittedArima | None = None
    """A model of this series to use as it stands, in place of the one that the Spec describes."""
    second: Series | None = None
    """The series for `--with`, where a program gave it and there is nothing to open."""
    update: "Update | None" = None
    _results: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def training(self) -> Training:
        """What a forecaster is given."""
        return Training(self.series, self.spec.model, self.cache, self.progress)

    @property
    def searched(self) -> "Analysis | None":
        """The earlier Analysis whose automatic choices this one keeps, while a source grows."""
        update = self.update
        if (
            update
            and update.series is self.series
            and update.searched.spec.model == self.spec.model
        ):
            return update.searched
        return None

    def step(self, compute: Callable[[*Inputs], Result], *inputs: *Inputs) -> Result:
        """Return `compute(*inputs)`, worked out once.

        Arrays and earlier results are matched by identity, and other inputs by value.
        Every Progress is equal to every other, so passing one does not split the cache.
        """
        return self.cache.get(compute, *inputs)

    def once(self, compute: Callable[["Analysis"], Result]) -> Result:
        """Return `compute(self)`, sparing later callers the walk through its cached steps."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        return cast(Result, self._results[compute])

    def varied(self, **changes: Any) -> "Analysis":
        """Return the same series under other choices, sharing the cache."""
        return replace(self, spec=self.spec.varied(**changes))


@dataclass(frozen=True, eq=False)
class Update:
    """It holds for one series and one model, so that no backtest or rival inherits the choices."""

    searched: Analysis
    series: Series
