"""What the article says about many runs, and the trials that measure it."""

from functools import partial
from typing import Any, cast

from untaught import probes, train
from untaught.basics import Json
from untaught.ledger.claims import NATS, PERCENT, UNPUBLISHED, Claim, Trial
from untaught.probes.parts import all_heads
from untaught.training.next_token import LanguageExperiment

from .roles import TOKENS, circuit_of, roles


def _induction(seed: int, **settings: Any) -> Json:
    run = train("induction", seed=seed, **settings)
    experiment, seen = cast(LanguageExperiment, run.experiment), run.metrics()
    model, skill = experiment.model, experiment.skill("repeat", TOKENS)
    kind = circuit_of(model, roles(model, skill))[0]
    return seen | {
        "above_floor": seen["val_loss"] - seen["floor"],
        "previous": kind == "previous",
        "same": kind == "same",
        "without": min(
            probes.score(model, skill, probes.ablate_heads([head]))["accuracy"] for head in all_heads(model)
        ),
    }


TRIALS = {
    "again": Trial(_induction, 30),
    "again, one layer": Trial(partial(_induction, layers=1), 30),
    "favourites": Trial(partial(_induction, world="favourites"), 30),
    "favourites, one layer": Trial(partial(_induction, world="favourites", layers=1), 10),
}


def _claims(world: str) -> list[Claim]:
    rows = [
        ("learns", "Repeat accuracy", world, "repeat_accuracy", PERCENT, 0.95),
        ("gap", "Loss above the floor", world, "above_floor", NATS, -1, 0.15),
        (
            "one_layer",
            "One layer: repeat accuracy",
            f"{world}, one layer",
            "repeat_accuracy",
            PERCENT,
            0,
            0.3,
        ),
        ("previous", "Its circuit starts with a head that looks one token back", world, "previous"),
        ("same", "Its circuit starts with a head that finds the same token", world, "same"),
        ("without", "The lowest repeat accuracy with one head zeroed", world, "without", PERCENT, 0, 0.5),
    ]
    return [Claim(f"{world}_{key}", text, UNPUBLISHED, *rest) for key, text, *rest in rows]  # type: ignore[arg-type]


CLAIMS = {"Induction, say it again": _claims("again"), "Induction, favourites": _claims("favourites")}
