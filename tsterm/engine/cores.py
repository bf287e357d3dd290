"""How many cores there are to use."""

import os


def count_cores() -> int:
    """Count those that this process may run on, which a container or `taskset` can limit."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
