import pandas as pd

from tests.classics import classic
from tests.tui.driving import run_async, using


@run_async
async def test_a_second_series_takes_over_page_7_and_enter_adopts_its_lead(tmp_path):
    path = tmp_path / "bj.csv"
    pd.DataFrame({"sales": classic("bj_sales"), "orders": classic("bj_lead")}).to_csv(
        path, index=False
    )
    async with using(f"{path} --column sales --order 0,1,1", (80, 24)) as user:
        await user.press("7", "&", *"orders", "enter")
        assert "orders leads sales by 3 steps" in user.text and "Engle-Granger" in user.text
        await user.press("enter")
        assert user.spec.data.regressors == ("orders@3",)
