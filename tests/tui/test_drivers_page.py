import pytest

from tests.tui.driving import User, dashboard

SHOP = "sample:shop --start 2023-07 --regressors promo,price --max-p 1 --max-q 1 --origins 4"


@pytest.mark.parametrize("size", [(160, 45)], ids=["large"])
def test_drivers(snap_compare, size):
    async def drive(pilot):
        user = User(pilot)
        await user.settle()
        await user.press("7")

    known = "--set promo=1@2024-12-16..2024-12-20 --exclude 2024-11-27..2024-11-29 --horizon 28"
    assert snap_compare(dashboard(f"{SHOP} {known}"), terminal_size=size, run_before=drive)
