"""How long work reports its progress and learns that it was abandoned."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tsterm.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    """All compare equal: who is looking does not change a result."""

    abandoned: Callable[[], bool] = field(default=lambda: False, compare=False)
    listener: Callable[[str, int, int], None] = field(default=lambda *_: None, compare=False)

    def check(self) -> None:
        if self.abandoned():
            raise Cancelled

    def report(self, task: str, done: int, total: int) -> None:
        self.check()
        self.listener(task, done, total)
