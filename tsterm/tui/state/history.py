"""Undo and redo, as two stacks of Specs."""

from collections import deque

from tsterm.spec.spec import Spec

DEPTH = 500


class UndoStack:
    def __init__(self, spec: Spec) -> None:
        self.present = spec
        self.past: deque[Spec] = deque(maxlen=DEPTH)
        self.future: deque[Spec] = deque()
        self._is_passing = False

    def pass_through(self, spec: Spec) -> None:
        """Record a move down a list. A run of them is undone as one."""
        if self._is_passing:
            self.present = spec
        elif spec != self.present:
            self.record(spec)
            self._is_passing = True

    def record(self, spec: Spec) -> None:
        self._is_passing = False
        if spec != self.present:
            self.past.append(self.present)
            self.future.clear()
            self.present = spec

    def travel(self, back: bool) -> None:
        self._is_passing = False
        coming, left = (self.past, self.future) if back else (self.future, self.past)
        left.append(self.present)
        self.present = coming.pop()
