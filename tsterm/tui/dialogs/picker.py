"""Textual's command palette, over any list of choices: commands, themes, series or actions."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rich.cells import set_cell_size
from textual.command import Command, CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.widgets import Input, OptionList

MOST_LISTED = 300
"""A panel may have thousands of series, which are found by typing, not by scrolling."""
LABEL_WIDTH = 57


class Choice(NamedTuple):
    name: str
    label: str
    group: str = ""
    key: str = ""
    words: str = ""
    """More words that it is found by."""
    title: str = ""
    """What it is called on screen, where that is shorter than its label."""


def matching(choices: Sequence[Choice], typed: str) -> list[Choice]:
    """Return the choices that hold every typed word: an exact name first, then the closest.

    Textual's own matcher takes any scattered letters, so `total` would find a dozen commands.
    """
    wanted = _stems(typed)
    ranked = [(rank, choice) for choice in choices if (rank := _rank(choice, wanted)) is not None]
    return [choice for _, choice in sorted(ranked, key=lambda pair: pair[0])]


def _stems(text: str) -> list[str]:
    """Split into words, without the endings that would keep `anomaly` from `anomalies`."""
    return [
        re.sub(r"(?<=....)(ies|y|s)$", "", word) for word in re.findall(r"[^\W_]+", text.lower())
    ]


def _rank(choice: Choice, wanted: list[str]) -> int | None:
    name, label = _stems(choice.name), _stems(choice.label)
    title = _stems(choice.title)
    if wanted in (name, label, title):
        return 0
    places = (title or name, name + label, name + label + _stems(f"{choice.words} {choice.group}"))
    for rank, words in enumerate(places, 1):
        if all(any(word.startswith(part) for word in words) for part in wanted):
            return rank
    inside = all(part in choice.label.lower() for part in wanted)
    return len(places) + 1 if inside else None


def _line(choice: Choice) -> Content:
    if not (choice.group or choice.key):
        return Content(choice.label)
    long = len(choice.label) >= LABEL_WIDTH
    label = f"{choice.label[: LABEL_WIDTH - 2]}…" if long else choice.label
    group, key = (f"{choice.group:<9}", "dim"), (f"{choice.key:>8}", "bold")
    return Content.assemble(set_cell_size(label, LABEL_WIDTH), group, key)


class Picker(CommandPalette):
    DEFAULT_CSS = """
    Picker { background: $background 55%; }
    Picker > Vertical, Picker > Vertical:dark {
        width: 80; max-width: 100%; height: auto; margin-top: 2; padding: 0 1; visibility: visible;
        background: $background; border: round $accent;
        border-title-style: bold; border-subtitle-color: $muted;
    }
    Picker #--input, Picker #--input.--list-visible { height: 1; border: none; }
    Picker #--container { display: block; }
    Picker #--results { overlay: none; }
    Picker SearchIcon, Picker LoadingIndicator { display: none; }
    Picker CommandInput, Picker CommandInput:focus {
        height: 1; border: none; padding: 0; background: $surface;
    }
    Picker CommandInput > .input--cursor, Picker CommandInput:ansi > .input--cursor {
        color: $foreground; background: $background; text-style: reverse;
    }
    Picker CommandList {
        max-height: 16; margin-top: 1; border: none; scrollbar-size-vertical: 1;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    Picker CommandList > .option-list--option { padding: 0; text-style: none; }
    Picker CommandList > .option-list--option-highlighted {
        color: $block-cursor-foreground; background: $accent; text-style: bold;
    }
    Picker:nocolor CommandList > .option-list--option-highlighted { text-style: bold underline; }
    """

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice],
        chosen: Callable[[str], object],
        preview: Callable[[str], None] | None = None,
    ) -> None:
        """`chosen` is told the name that is picked, and `preview` each that the cursor comes to."""

        class Choices(Provider):
            async def discover(self) -> Hits:
                for choice in choices[:MOST_LISTED]:
                    yield DiscoveryHit(_line(choice), partial(chosen, choice.name), choice.name)

            async def search(self, query: str) -> Hits:
                for at, choice in enumerate(matching(choices, query)[:MOST_LISTED], 1):
                    yield Hit(1 / at, _line(choice), partial(chosen, choice.name), choice.name)

        super().__init__([Choices], placeholder="Type to search")
        self._heading, self._preview = title, preview

    def on_mount(self) -> None:
        frame = self.query_one("#--container")
        frame.border_title = Content(self._heading)
        frame.border_subtitle = Content("↑↓ move · enter choose · esc close")
        self.query_one(Input).cursor_blink = False

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if self._preview and isinstance(event.option, Command) and event.option.hit.text:
            self._preview(event.option.hit.text)
