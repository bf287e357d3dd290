"""R's classic data sets, and Analyses of anything that the command line can name."""

import shlex
from pathlib import Path

import pandas as pd

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.opening import open_series
from tsterm.spec.arguments import from_words


def classic(name):
    path = Path(__file__).parent / "data" / f"{name}.csv"
    return pd.read_csv(path, skip_blank_lines=False).iloc[:, -1].to_numpy(float, copy=True)


def opened(line):
    spec = from_words(shlex.split(line))
    return Analysis(open_series(spec.data), spec)
