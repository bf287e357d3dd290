"""How often the calendar search finds what is not there, and what is, on seeded series.

python -m tests.benchmarks.calendar_choice [SERIES]
"""

import sys

import numpy as np

from tests.engine.models.terms.making import NOISES, effects_of, noisy, with_holidays

LENGTHS = {"D": (200, 800, 2500), "h": (24 * 100,), "W-MON": (150, 500), "MS": (60, 200)}
COUNTRIES = ("US", "DE", "GB", "FR", "JP", "BR", "IN", "PL", "AU", "TR", "CN", "KE")


def false_alarms(count):
    print(f"Share of {count} series with no calendar effect that get a term")
    print(f"{'step':8}{'length':>7}", *(f"{kind:>9}" for kind in NOISES))
    found = []
    for step, lengths in LENGTHS.items():
        for n in lengths:
            row = [
                np.mean(
                    [bool(effects_of(noisy(kind, n, step, seed)).calendar) for seed in range(count)]
                )
                for kind in NOISES
            ]
            print(f"{step:8}{n:>7}", *(f"{share:>9.1%}" for share in row), flush=True)
            found += row
    print(f"All: {np.mean(found):.2%}\n")


def detections(count):
    print(f"Share of {count} daily series with 10% noise whose country is named")
    print(f"{'holidays':10}{'days':>5}", *(f"{code:>5}" for code in COUNTRIES))
    for factor in (0.5, 0.85):
        for n in (200, 400, 1100):
            row = []
            for code in COUNTRIES:
                series = (
                    with_holidays(noisy("normal", n, "D", s), code, factor) for s in range(count)
                )
                chosen = (effects_of(each).country for each in series)
                row.append(np.mean([bool(c) and c.code[:2] == code for c in chosen]))
            print(f"{factor - 1:<10.0%}{n:>5}", *(f"{share:>5.0%}" for share in row), flush=True)


if __name__ == "__main__":
    series = int(sys.argv[1]) if sys.argv[1:] else 200
    false_alarms(series)
    detections(max(series // 10, 1))
