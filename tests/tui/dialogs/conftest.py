import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Work in a folder that holds a table, and a workbook with a panel on its second sheet."""
    (here := tmp_path / "work" / "shop").mkdir(parents=True)
    monkeypatch.chdir(here.parent)
    dates, wave = pd.date_range("2020-01-01", periods=30, freq="MS"), np.arange(30) * 7 % 11
    plain = pd.DataFrame({"date": dates, "units": 20 + wave, "revenue": 50 + 2.5 * wave})
    plain.to_csv(here / "plain.csv", index=False)
    stores = [plain.assign(store="north"), plain.assign(store="[b]south", units=90 - wave)]
    with pd.ExcelWriter(here / "sales.xlsx") as book:
        plain.to_excel(book, sheet_name="total", index=False)
        pd.concat(stores).to_excel(book, sheet_name="stores", index=False)
    return here
