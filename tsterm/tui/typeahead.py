"""Keys taken strictly in turn, so that those typed ahead of a dialog land where they were meant.

Textual hands each key to whichever widget has the focus at that moment. Over a slow link
`m 1 2 enter p` arrives all at once, and the `p` would go into a prompt that is about to close.
"""

import asyncio
from collections import deque

from textual.app import App
from textual.events import Event, Key

TURNS = 24
"""Turns of the event loop that a dialog gets to deal with one key, before it is sent the next."""


class TypeaheadApp(App[None], inherit_bindings=False):
    def __init__(self, ansi_color: bool | None) -> None:
        super().__init__(ansi_color=ansi_color)
        self._typed: deque[Key] = deque()
        self.taking_keys = False

    async def claim_key(self, event: Key) -> bool:
        """Act on a key, or return False to pass it on to the focused widget."""
        raise NotImplementedError

    async def on_event(self, event: Event) -> None:
        if not isinstance(event, Key) or event.is_forwarded:
            await super().on_event(event)
            return
        self._typed.append(event)
        if not self.taking_keys:
            self.taking_keys = True
            await self._take_keys()

    async def _take_keys(self, wait: int = 0) -> None:
        if wait:
            # The app's own queue must keep moving, since a dialog's bindings bubble through it.
            await asyncio.sleep(0)
            self.call_later(self._take_keys, wait - 1)
            return
        while self._typed:
            event = self._typed.popleft()
            claimed = await self.claim_key(event)
            if not claimed:
                await super().on_event(event)
            if not claimed or self.screen.is_modal:
                self.call_later(self._take_keys, TURNS)
                return
        self.taking_keys = False
