"""Series to try things on. All but two are read from statsmodels' and arch's files."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from tsterm.errors import DataError
from tsterm.sources.files.layout.table import Origin, SourceTable
from tsterm.sources.typed import typed_table
from tsterm.spec.data import DataSpec


@dataclass(frozen=True)
class Sample:
    """A CSV file inside an installed package, with its dates in the first column."""

    title: str
    about: str
    credit: str
    file: str
    column: str
    date_format: str
    exchange: str | None = None
    """Set for prices."""


_MACRO = "statsmodels/datasets/macrodata/macrodata.csv"

SAMPLES = {
    "air": Sample(
        "air passengers",
        "Monthly airline passengers in thousands, 1949-1960",
        "Box and Jenkins (1976), Series G",
        "tsterm/sources/data/air.csv",
        "value",
        "%Y-%m-%d",
    ),
    "sp500": Sample(
        "S&P 500",
        "Daily closes of the S&P 500, 1999-2018",
        "Yahoo Finance, by way of arch",
        "arch/data/sp500/sp500.csv.gz",
        "Adj Close",
        "%m/%d/%Y",
        "XNYS",
    ),
    "nasdaq": Sample(
        "NASDAQ Composite",
        "Daily closes of the NASDAQ Composite, 1999-2018",
        "Yahoo Finance, by way of arch",
        "arch/data/nasdaq/nasdaq.csv.gz",
        "Adj Close",
        "%m/%d/%Y",
        "XNYS",
    ),
    "co2": Sample(
        "Mauna Loa CO2",
        "Weekly carbon dioxide in ppm, with gaps, 1958-2001",
        "Keeling and Whorf (2004), by way of statsmodels",
        "statsmodels/datasets/co2/co2.csv",
        "co2",
        "%Y%m%d",
    ),
    "sunspots": Sample(
        "sunspots",
        "Yearly sunspot numbers, 1700-2008",
        "US National Geophysical Data Center, by way of statsmodels",
        "statsmodels/datasets/sunspots/sunspots.csv",
        "SUNACTIVITY",
        "%Y",
    ),
    "nile": Sample(
        "Nile flow",
        "Yearly flow of the Nile at Aswan, 1871-1970",
        "Cobb (1978), by way of statsmodels",
        "statsmodels/datasets/nile/nile.csv",
        "volume",
        "%Y",
    ),
    "gdp": Sample(
        "US real GDP",
        "Quarterly US real GDP in billions of 2005 dollars, 1959-2009",
        "Federal Reserve Bank of St. Louis, by way of statsmodels",
        _MACRO,
        "realgdp",
        "%Y",
    ),
    "unemployment": Sample(
        "US unemployment",
        "Quarterly US unemployment in percent, 1959-2009",
        "US Bureau of Labor Statistics, by way of statsmodels",
        _MACRO,
        "unemp",
        "%Y",
    ),
    "equipment": Sample(
        "electrical equipment",
        "Monthly turnover index of euro area electrical equipment, 1995-2016",
        "Eurostat, by way of statsmodels",
        "statsmodels/datasets/elec_equip/elec_equip.csv",
        "STS.M.I7.W.TOVT.NS0016.4.000",
        "%b-%d-%Y",
    ),
    "cpi": Sample(
        "US core CPI",
        "Monthly US consumer prices less food and energy, 1957-2018",
        "Federal Reserve Bank of St. Louis, by way of arch",
        "arch/data/core_cpi/core-cpi.csv.gz",
        "CPILFESL",
        "%m/%d/%Y",
    ),
    "shop": Sample(
        "shop sales",
        "Daily sales of a simulated German shop, 2022-2024",
        "Simulated",
        "tsterm/sources/data/shop.csv",
        "sales",
        "%Y-%m-%d",
    ),
}


def read_sample(name: str, source: DataSpec) -> SourceTable:
    """Read a sample's table, whose other columns can be chosen too."""
    if (sample := SAMPLES.get(name.lower())) is None:
        raise DataError(f"There is no sample called {name!r}.", f"Try {', '.join(SAMPLES)}.")
    frame = pd.read_csv(_path(sample.file), converters={0: str})
    dates = pd.to_datetime(frame.pop(frame.columns[0]), format=sample.date_format).to_numpy()
    if "quarter" in frame:
        dates = dates.astype("M8[M]") + 3 * (frame["quarter"].to_numpy() - 1)
    origin = Origin(
        sample.title,
        names={sample.column: sample.title},
        defaults={"column": sample.column, "time_column": "date"},
        exchange=sample.exchange,
    )
    return typed_table(frame.set_axis(pd.DatetimeIndex(dates.astype("M8[us]"))), origin)


def _path(file: str) -> Path:
    # Importing statsmodels or arch takes over a second; finding them takes no time.
    package, _, inside = file.partition("/")
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / inside
