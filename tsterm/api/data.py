"""The caller's pandas objects, made ready to be read."""

from dataclasses import replace
from typing import Any

import pandas as pd

from tsterm.spec.data import DataSpec


def labelled(data: Any, source: DataSpec) -> tuple[Any, DataSpec]:
    """Make columns of an index that may hold years or series' ids, to be read as a file's are.

    Numbers in an index with no name are only row labels, as left by a filter or a sort.
    """
    if not isinstance(data, pd.Series | pd.DataFrame):
        return data, source
    index = data.index
    dated = index.inferred_type in ("datetime64", "datetime", "date", "period")
    if dated or not (index.nlevels > 1 or index.name is not None or index.dtype == "category"):
        return data, source
    if isinstance(data, pd.Series):
        name = "series" if data.name in (None, *index.names) else str(data.name)
        data = (data.astype(float) if data.dtype.kind == "b" else data).to_frame(name)
        source = replace(source, column=name)
    # A level that is also a column is there already.
    spare = [at for at, name in enumerate(index.names) if name not in data.columns]
    return data.reset_index(spare).reset_index(drop=True), source
