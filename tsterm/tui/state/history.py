"""Undo and redo, as two stacks of Specs."""

from collections import deque

from tsterm.spec.spec import Spec

DEPTH = 500


class History:
    def __init__(self, spec: Spec) -> None:
        self.present = spec
        self.past: deque[Spec] = deque(maxlen=DEPTH)
        self.future: deque[Spec] = deque()

    def record(self, spec: Spec) -> None:
        if spec != self.present:
            self.past.append(self.present)
            self.future.clear()
            self.present = spec

    def travel(self, back: bool) -> None:
        coming, left = (self.past, self.future) if back else (self.future, self.past)
        left.append(self.present)
        self.present = coming.pop()
