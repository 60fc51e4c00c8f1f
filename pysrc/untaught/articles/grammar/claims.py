"""What the article says about many runs, and the trials that measure it."""

from functools import partial
from typing import cast

from untaught import train
from untaught.basics import Json
from untaught.ledger.claims import NATS, PERCENT, UNPUBLISHED, Claim, Trial
from untaught.training.next_token import LanguageExperiment

from .constructions import score
from .finders import finders

INVENTIONS = 100


def _grammar(seed: int, layers: int = 2, trap: float = 0.5) -> Json:
    run = train("grammar", seed=seed, layers=layers, trap=trap)
    experiment, seen = cast(LanguageExperiment, run.experiment), run.metrics()
    world, heads = run.world, finders(experiment)
    early = [record["trap_accuracy"] for record in run.history if record["ordinary_accuracy"] >= 0.9]
    judged = [world.remark(experiment.invent(world.read(""), 1, each))[1] for each in range(INVENTIONS)]
    return {
        **seen,
        **{name: each.accuracy for name, each in score(experiment, trap)},
        "both": min(seen["ordinary_accuracy"], seen["trap_accuracy"]),
        "above_floor": seen["val_loss"] - seen["floor"],
        "slip": min(early, default=None),
        "grammatical": sum(judged) / INVENTIONS,
        "looks": max(head.attention for head in heads),
        "needed": -min(head.accuracy for head in heads),
    }


TRIALS = {
    "two layers": Trial(_grammar, 30),
    "one layer": Trial(partial(_grammar, layers=1), 30),
    "no traps": Trial(partial(_grammar, trap=0), 10),
}


def _claim(key: str, text: str, trial: str, observation: str, low: float = 0, high: float = 1) -> Claim:
    return Claim(f"grammar_{key}", text, UNPUBLISHED, trial, observation, PERCENT, low, high)


_SHAPES = {
    "long": "two, with adjectives",
    "mixed": "fronted, and an attractor",
    "three": "three attractors",
    "four": "four attractors",
}
CLAIMS = {
    "Grammar": [
        _claim("learns", "The lower of ordinary and trap accuracy", "two layers", "both", 0.95),
        Claim(
            "grammar_gap", "Loss above the floor", UNPUBLISHED, "two layers", "above_floor", NATS, high=0.05
        ),
        _claim(
            "slip", "The lowest trap accuracy once ordinary accuracy is 90%", "two layers", "slip", high=0.49
        ),
        _claim("grammatical", "Its own sentences that the grammar accepts", "two layers", "grammatical", 0.9),
        _claim("looks", "The most attention that one head pays to the subject", "two layers", "looks", 0.5),
        _claim(
            "needed", "The most trap accuracy lost by averaging out one head", "two layers", "needed", 0.1
        ),
        _claim("no_traps", "Trap rate 0%: trap accuracy", "no traps", "trap_accuracy", high=0.6),
        _claim("one_learns", "One layer: the lower of ordinary and trap accuracy", "one layer", "both", 0.95),
        *(
            _claim(f"{trial[:3]}_{key}", f"{trial.capitalize()}: {shape}", trial, shape, 0.9)
            for trial in ("two layers", "one layer")
            for key, shape in _SHAPES.items()
        ),
    ]
}
