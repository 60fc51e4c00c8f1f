"""Addition modulo a small prime. Some sums are held out, so learning the others by heart is not enough."""

import numpy as np

import untaught

PRIME = 23
SUMS = [[a, "+", b, "=", (a + b) % PRIME] for a in range(PRIME) for b in range(PRIME)]
HELD_OUT = [SUMS[index] for index in np.random.default_rng(0).permutation(len(SUMS))[: len(SUMS) // 4]]

world = untaught.World(
    lambda rng: SUMS[rng.integers(len(SUMS))],
    scored=lambda words: [-1],  # only the answer counts
    skills={"answer": lambda words: [-1]},
    held_out=HELD_OUT,
    floor=0,
)

DEMO = untaught.demo(
    world,
    [untaught.Setting("weight_decay", "Weight decay", 1.0, 0, 3, step=0.25)],
    unit="sums",
    layers=1,
    batch_size=96,
    steps=1000,
    rate=0.003,
    beta1=0.9,
    muon_rate_gain=0,  # Adam alone
    seconds=15,
)
