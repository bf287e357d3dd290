"""Keys taken strictly in turn, so that those typed ahead of a dialog land where they were meant.

Textual hands each key to whichever widget has the focus at that moment. Over a slow link
`m 1 2 enter p` arrives all at once, and the `p` would go into a prompt that is about to close.
So a key that opens a dialog, or goes to one, is dealt with in full before the next is sent.
"""

import asyncio
from collections import deque

from textual.app import App
from textual.events import Event, Key
from textual.message_pump import MessagePump
from textual.widgets import Input


class TypeaheadApp(App[None], inherit_bindings=False):
    def __init__(self, ansi_color: bool | None) -> None:
        super().__init__(ansi_color=ansi_color)
        self._typed: deque[Key] = deque()
        self.taking_keys = False

    async def on_event(self, event: Event) -> None:
        if not isinstance(event, Key) or event.is_forwarded:
            await super().on_event(event)
            return
        self._typed.append(event)
        if not self.taking_keys:
            await self._take_keys()

    async def _take_keys(self) -> None:
        self.taking_keys = True
        while self._typed:
            key, was_modal = self._typed.popleft(), self.screen.is_modal
            typing = self._is_text(key)
            await super().on_event(key)
            if typing and self._typed and self._is_text(self._typed[0]):
                continue
            if was_modal or self.screen.is_modal:
                # Not called here: at quitting, a coroutine that never started would warn.
                self.run_worker(self._resume_when_quiet)  # type: ignore[arg-type]
                return
        self.taking_keys = False

    def _is_text(self, key: Key) -> bool:
        """Whether a key only adds a letter to a text box, whose own queue keeps those in order."""
        return key.is_printable and isinstance(self.focused, Input)

    async def _resume_when_quiet(self) -> None:
        """Wait outside the app's own queue, since a dialog's bindings must pass through that."""
        while not await self._catch_up():
            pass
        self.call_later(self._take_keys)

    async def _catch_up(self) -> bool:
        """Let the top screen deal with its messages and searches. Say if that led to no more."""
        screen = self.screen
        pumps: list[MessagePump] = [self, *screen.walk_children(with_self=True)]
        await asyncio.gather(*map(_flushed, pumps))
        if searches := [w for w in self.workers if w.node is screen and not w.is_finished]:
            await asyncio.gather(*(search.wait() for search in searches), return_exceptions=True)
            return False
        return screen is self.screen and not any(pump.message_queue_size for pump in pumps)


async def _flushed(pump: MessagePump) -> None:
    """Return once a widget has handled the messages that are now in its queue."""
    reached = asyncio.Event()
    if pump.call_later(reached.set):
        await reached.wait()
