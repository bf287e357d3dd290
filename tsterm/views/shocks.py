"""Outliers and level shifts in words."""

from tsterm.analysis import shocks
from tsterm.analysis.analysis import Analysis
from tsterm.engine.shocks import Shock
from tsterm.series import Series

KINDS = {"outlier": "an outlier", "shift": "a level shift", "unit": "a change of unit"}


def shock_notes(analysis: Analysis) -> list[str]:
    series, notes = analysis.series, []
    if allowed := shocks.allowed_for(analysis):
        notes.append(
            f"The model allows for {_listed(allowed, series)}. "
            "The data is unchanged, and --no-outliers (x in the dashboard) turns this off."
        )
    if noticed := shocks.noticed(analysis):
        notes.append(f"Noticed, but given no term in the model: {_listed(noticed, series)}.")
    return notes


def _listed(found: tuple[Shock, ...], series: Series) -> str:
    return ", ".join(
        f"{KINDS[shock.kind]} at {series.label(shock.position)}"
        + (f" (earlier values count × {shock.factor:g})" if shock.kind == "unit" else "")
        for shock in found
    )
