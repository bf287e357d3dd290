"""How many normal series of 4,000 points get any incident: python -m tests.benchmarks.anomalies"""

import numpy as np

from tests.engine.test_anomalies import NORMAL, found

SEEDS = range(1000, 1200)

if __name__ == "__main__":
    for kind, make in NORMAL.items():
        alarms = sum(bool(found(make(np.random.default_rng(seed)))) for seed in SEEDS)
        print(f"{kind:<16}{alarms:4} of {len(SEEDS)}")
