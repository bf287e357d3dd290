"""Every choice that shapes a result, in parts."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from tsterm.spec.backtest import BacktestSpec
from tsterm.spec.data import DataSpec
from tsterm.spec.display import DisplaySpec
from tsterm.spec.forecast import ForecastSpec
from tsterm.spec.identify import IdentifySpec
from tsterm.spec.model import ModelSpec
from tsterm.spec.option import options_of
from tsterm.spec.risk import RiskSpec


@dataclass(frozen=True)
class Spec:
    data: DataSpec = field(default_factory=DataSpec)
    model: ModelSpec = field(default_factory=ModelSpec)
    forecast: ForecastSpec = field(default_factory=ForecastSpec)
    identify: IdentifySpec = field(default_factory=IdentifySpec)
    backtest: BacktestSpec = field(default_factory=BacktestSpec)
    risk: RiskSpec = field(default_factory=RiskSpec)
    display: DisplaySpec = field(default_factory=DisplaySpec)

    @staticmethod
    def of(data: DataSpec | None = None, **values: Any) -> "Spec":
        """Return the defaults, but for these options."""
        return Spec(data or DataSpec()).varied(**values)

    def varied(self, **values: Any) -> "Spec":
        """Return a copy with other values for these options, or another `location`."""
        changes: dict[str, dict[str, Any]] = {}
        for name, value in values.items():
            if name == "location":
                changes.setdefault("data", {})[name] = value
            else:
                changes.setdefault(OPTIONS[name].part, {})[OPTIONS[name].field] = value
        parts = {part: replace(getattr(self, part), **each) for part, each in changes.items()}
        return replace(self, **parts)


PARTS = {
    part.name: tuple(options_of(part.name, type(getattr(Spec(), part.name))))
    for part in fields(Spec)
}
OPTIONS = {option.name: option for options in PARTS.values() for option in options}
