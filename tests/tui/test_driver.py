"""The shortened escape codes must paint what Textual's own would."""

import pyte
from hypothesis import given, settings
from hypothesis import strategies as st

from tsterm.tui.screen.driver import shortened

CODES = st.tuples(
    st.sampled_from(["", "", "1", "7", "1;7", "4"]),
    st.sampled_from(["", "38;2;1;7;38", "38;2;48;5;0", "38;5;4", "31", "39", "91"]),
    st.sampled_from(["", "48;2;0;0;0", "48;2;38;2;1", "48;5;200", "49", "44"]),
).map(lambda parts: ";".join(filter(None, parts)))
RUN = st.builds(
    lambda codes, text: f"\x1b[{codes}m{text}\x1b[0m" if codes else text,
    CODES,
    st.sampled_from(["a", " ", "  ", "⣿ b"]),
)


def cells(output):
    screen = pyte.Screen(60, 3)
    pyte.Stream(screen).feed(output + "z")
    painted = (screen.buffer[y][x] for y in range(3) for x in range(60))
    # The ink of a plain space cannot be seen.
    return [c if c.data != " " or c.reverse or c.underscore else c.bg for c in painted]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(RUN | st.just("\x1b[2;3H"), max_size=14).map("".join))
def test_the_same_cells_are_painted(output):
    assert cells(shortened(output)) == cells(output)


def test_a_shared_ground_is_sent_once():
    output = "".join(f"\x1b[38;5;{ink};48;2;18;21;28mx\x1b[0m" for ink in range(9))
    assert shortened(output).count("48;2") == 1
