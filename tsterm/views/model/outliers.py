"""Outliers and level shifts in words."""

from tsterm.analysis import outliers
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Series
from tsterm.engine.stats.outliers import Outlier

KINDS = {"outlier": "an outlier", "shift": "a level shift", "unit": "a change of unit"}


def outlier_notes(analysis: Analysis) -> list[str]:
    series, notes = analysis.series, []
    if allowed := outliers.allowed_for(analysis):
        notes.append(
            f"The model allows for {_listed(allowed, series)}. "
            "The data is unchanged, and --no-outliers (x in the dashboard) turns this off."
        )
    if noticed := outliers.noticed(analysis):
        notes.append(f"The model does not adjust for what looks like {_listed(noticed, series)}.")
    return notes


def _listed(found: tuple[Outlier, ...], series: Series) -> str:
    return ", ".join(
        f"{KINDS[outlier.kind]} at {series.label(outlier.position)}"
        + (f" (earlier values count × {outlier.factor:g})" if outlier.kind == "unit" else "")
        for outlier in found
    )
