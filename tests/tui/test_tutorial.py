from contextlib import aclosing

import pytest

from tests.tui.driving import run_async
from tests.tui.tutorial import SESSIONS, follow


@pytest.mark.parametrize("session", [0, 1], ids=["air", "sp500"])
@run_async
async def test_the_keys_lead_where_the_tutorial_says(session):
    checked = 0
    async with aclosing(follow(*SESSIONS[session])) as steps:
        async for user, quotations, picture in steps:
            assert [words for words in quotations if words not in user.text] == [], user.text
            assert picture is None or picture.stat().st_size < 150_000
            checked += len(quotations)
    assert checked > 10
