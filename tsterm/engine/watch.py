"""How long work reports its progress and learns that it was abandoned."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tsterm.errors import Cancelled


@dataclass(frozen=True)
class Watch:
    """Watches all compare equal: who is looking does not change a result."""

    abandoned: Callable[[], bool] = field(default=lambda: False, compare=False)
    report: Callable[[str, int, int], None] = field(default=lambda *_: None, compare=False)

    def check(self) -> None:
        if self.abandoned():
            raise Cancelled

    def progress(self, task: str, done: int, total: int) -> None:
        self.check()
        self.report(task, done, total)
