"""What the article says about many runs, and the trials that measure it."""

from functools import partial

import numpy as np

from untaught import probes, train
from untaught.basics import Json
from untaught.ledger.claims import NATS, PERCENT, Claim, Trial
from untaught.worlds.calling import anyone_but_yourself

NOISES = (0.03, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25)


def _noisy_dice(seed: int, noise: float) -> Json:
    run = train("noisy-dice", seed=seed, noise=noise)
    seen, diagonal = run.metrics(), float(np.diag(probes.rule_table(run.model, run.world)).mean())
    return seen | {"above_floor": seen["val_loss"] - seen["floor"], "diagonal": diagonal}


TRIALS = {f"noise {noise}": Trial(partial(_noisy_dice, noise=noise), 10) for noise in NOISES}


# fmt: off
def _noise(noise: float) -> list[Claim]:
    trial, name = f"noise {noise}", f"{noise:.0%}"
    # At the tipping point itself all ten names tie, so the ideal is one in ten.
    below, at, above = ("0%", 0, 0.02), ("10%", 0, 0.2), ("100%", 0.95, 1)
    ideal, low, high = below if noise < 0.1 else above if noise > 0.1 else at
    sign = ("below 0", -9.0, 0.0) if noise < 0.1 else ("above 0", 0.0, 9.0)
    sign = ("0", -0.1, 0.1) if noise == 0.1 else sign
    return [
        Claim(f"diagonal_{noise * 100:.0f}", f"Noise {name}: the mean of the table’s diagonal",
              f"{sign[0]} in theory", trial, "diagonal", ".2f", sign[1], sign[2]),
        Claim(f"self_calls_{noise * 100:.0f}", f"Noise {name}: self-call rate", f"{ideal} in theory",
              trial, "self_call_rate", PERCENT, low, high),
        Claim(f"gap_{noise * 100:.0f}",
              f"Noise {name}: loss above the floor of {anyone_but_yourself(noise).floor:.4f}",
              "0 in theory", trial, "above_floor", NATS, high=0.015),
    ]
# fmt: on


CLAIMS = {"Noisy dice": [claim for noise in NOISES for claim in _noise(noise)]}
