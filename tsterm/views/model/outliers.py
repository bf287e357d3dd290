"""The model's terms for outliers and level shifts, in words."""

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.engine.stats.outliers import Outlier

KINDS = {"outlier": "an outlier", "shift": "a level shift", "unit": "a change of unit"}


def outlier_notes(analysis: Analysis) -> list[str]:
    regression = (analysis.fixed or modelling.prepared_data(analysis)).regression
    terms = tuple(o._replace(position=o.position - regression.elapsed) for o in regression.outliers)
    if not terms:
        return []
    return [
        f"The model allows for {_listed(terms, analysis.series)}. "
        "The data is unchanged, and --no-outliers (x in the dashboard) turns this off."
    ]


def _listed(found: tuple[Outlier, ...], series: Series) -> str:
    return ", ".join(
        f"{KINDS[outlier.kind]} at {series.label(outlier.position)}"
        + (f" (earlier values count × {outlier.factor:g})" if outlier.kind == "unit" else "")
        for outlier in found
    )
