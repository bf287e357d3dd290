"""A forecast with its intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import NormalDist

from tsterm.data.series import Floats
from tsterm.engine.models.transform import Transform


@dataclass(frozen=True, eq=False)
class Forecast:
    center: Floats
    """On the modelled scale, as is `se`."""
    se: Floats
    transform: Transform
    median: Floats
    """In original units, as are the bands and the members."""
    bands: Mapping[float, tuple[Floats, Floats]]
    """The lower and upper limits for each level, in percent."""
    members: Mapping[str, Floats] = field(default_factory=dict)
    """The forecasts that a blend combines."""


def normal_forecast(
    center: Floats, se: Floats, transform: Transform, levels: Sequence[float]
) -> Forecast:
    """Return the forecast whose errors are normal on the modelled scale."""
    bands = {}
    for level in levels:
        reach = NormalDist().inv_cdf(0.5 + level / 200) * se
        bands[level] = (transform.invert(center - reach), transform.invert(center + reach))
    return Forecast(center, se, transform, transform.invert(center), bands)
