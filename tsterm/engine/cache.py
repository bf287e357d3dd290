"""Results kept by their inputs, within a budget of bytes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, TypeVarTuple, cast

import numpy as np

from tsterm.engine.progress import Progress
from tsterm.errors import TstermError

Result = TypeVar("Result")
Inputs = TypeVarTuple("Inputs")

ENTRY_BYTES = 1024 * 1024
"""The least that an entry is charged, for the Python objects that are not weighed."""
UNWEIGHED = 8
"""The first entries are the steps of one result, which all stay, so weighing them can wait."""
_WEIGHTLESS = {int, float, bool, str, list, type(None), Progress}


@dataclass
class _Entry:
    inputs: tuple[object, ...]
    """Held so that no other array can take an identity that the key relies on."""
    lock: threading.Lock = field(default_factory=threading.Lock)
    outcome: list[Any] = field(default_factory=list)
    buffers: dict[int, int] = field(default_factory=dict)


class Cache:
    """A least-recently-used cache in which two threads never compute the same thing."""

    def __init__(self, budget: int | None = 512 * 1024**2) -> None:
        """A cache that lasts for one task needs no budget, and is spared weighing its results."""
        self._budget = budget
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._holders: dict[int, int] = {}
        self._lock = threading.Lock()
        self._array_bytes = 0
        self._unweighed: list[tuple[Hashable, _Entry]] = []

    @property
    def size(self) -> int:
        """Bytes charged, counting an array once however many entries hold it."""
        return self._array_bytes + ENTRY_BYTES * len(self._entries)

    def get(self, compute: Callable[[*Inputs], Result], *inputs: *Inputs) -> Result:
        """Return `compute(*inputs)`. A refusal is remembered too; a cancellation is not."""
        return self._get(_key(compute, inputs), compute, *inputs)

    def offer(self, result: Result, compute: Callable[[*Inputs], Result], *inputs: *Inputs) -> None:
        """Take a result that was found another way as that of `compute(*inputs)`."""
        self._get(_key(compute, inputs), lambda *_: result, *inputs)

    def _get(self, key: Hashable, compute: Callable[[*Inputs], Result], *inputs: *Inputs) -> Result:
        with self._lock:
            entry = self._entries.get(key) or self._entries.setdefault(key, _Entry(inputs))
            self._entries.move_to_end(key)
        with entry.lock:
            if not entry.outcome:
                try:
                    entry.outcome.append(compute(*inputs))
                except TstermError as refusal:
                    entry.outcome.append(refusal)
                self._account(key, entry)
        if isinstance(outcome := entry.outcome[0], TstermError):
            raise outcome.with_traceback(None)
        return cast(Result, outcome)

    def holds(self, compute: Callable[[*Inputs], object], *inputs: *Inputs) -> bool:
        entry = self._entries.get(_key(compute, inputs))
        return bool(entry and entry.outcome)

    def _account(self, key: Hashable, entry: _Entry) -> None:
        if self._budget is None:
            return
        with self._lock:
            self._unweighed.append((key, entry))
            if len(self._entries) < UNWEIGHED and not self._holders:
                return
            due, self._unweighed = self._unweighed, []
        for each in due:
            self._charge(*each)

    def _charge(self, key: Hashable, entry: _Entry) -> None:
        buffers: dict[int, int] = {}
        _weigh((*entry.inputs, *entry.outcome), buffers, depth=6)
        with self._lock:
            if self._entries.get(key) is entry:
                entry.buffers = buffers
                self._count(buffers, +1)
            while self.size > (self._budget or 0) and len(self._entries) > 1:
                self._count(self._entries.popitem(last=False)[1].buffers, -1)

    def _count(self, buffers: dict[int, int], change: int) -> None:
        for identity, size in buffers.items():
            before = self._holders.pop(identity, 0)
            if before + change:
                self._holders[identity] = before + change
            if not (before and before + change):
                self._array_bytes += change * size


def _key(compute: Hashable, inputs: tuple[object, ...]) -> Hashable:
    return (compute, *(id(x) if isinstance(x, np.ndarray) else x for x in inputs))


def _weigh(items: Any, buffers: dict[int, int], depth: int) -> None:
    for item in items:
        if isinstance(item, np.ndarray):
            buffers[id(item)] = item.nbytes
        elif type(item) in _WEIGHTLESS or isinstance(item, Cache):
            continue
        elif depth and isinstance(item, tuple):
            _weigh(item, buffers, depth - 1)
        elif depth and isinstance(parts := getattr(item, "__dict__", item), dict):
            _weigh(list(parts.values()), buffers, depth - 1)
