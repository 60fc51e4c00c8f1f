"""What the article says about many runs, and the trials that measure it."""

import math
from functools import partial
from typing import cast

import numpy as np

from untaught import Run, train
from untaught.basics import Json
from untaught.ledger.claims import COUNT, NATS, PERCENT, UNPUBLISHED, Claim, Trial
from untaught.nn.guessing import log_probs
from untaught.probes import attention_on_caller
from untaught.probes.ablation import ablate_heads, guesses_without_each_head
from untaught.probes.calling.rankings import compare_rankings
from untaught.probes.calling.swapping import swap_caller
from untaught.probes.parts import all_heads
from untaught.training.on_games import QUICK_ROUNDS, CallingExperiment
from untaught.worlds.calling import CHOICES


def _dice_curves(run: Run) -> Json:
    """The copy forms between the last record under 30% and the first over 90%."""
    losses, rule, copy, norms = (
        np.array([record[name] for record in run.history[1:]])
        for name in ("val_loss", "rule_accuracy", "copy_accuracy", "gradient_norm")
    )
    end = int((copy > 0.9).argmax())
    start = max(np.flatnonzero(copy[:end] < 0.3), default=0)
    named = rule[(rule > 0.8).argmax() :]  # from when its guesses are names at all
    return {
        "drop": float(losses[start] - losses[end]),
        "sudden": float((end - start) / len(losses)),
        "spike": float(norms[start : end + 1].max() / norms[: start + 1].min()),
        "dip": float((np.maximum.accumulate(named) - named).max()),
    }


def _dice_heads(experiment: CallingExperiment) -> Json:
    model, found = (
        experiment.model,
        compare_rankings(experiment.model, experiment.world, experiment.tested(QUICK_ROUNDS)),
    )
    rows, intact = found["heads"], found["intact"]
    needed = rows.index(found["needed"])
    twice = attention_on_caller(model, experiment.tested(QUICK_ROUNDS), both_mentions=True)
    tokens = experiment.world.vocabulary.encode("<BOS> Pietro chiama Paolo <SEP> Paolo chiama 4 <SEP>")
    without = guesses_without_each_head(model, tokens)[:, -1]
    copier = int(without[:, tokens[-2]].argmin())
    flipped = without.argmax(axis=1) != tokens[-2]
    removals = [[], *(ablate_heads([head]) for head in all_heads(model) if head[0])]
    loss, *without_one = (experiment.measure(False, hooks)["val_loss"] for hooks in removals)
    return {
        "disagree": not found["agree"],
        "disagree_twice": int(twice.argmax()) != needed,
        "worst_rule": intact["rule_accuracy"] + min(row["rule_accuracy"] for row in rows),
        "worst_caller": intact["caller_probability"] + found["needed"]["caller_probability"],
        "copy_flips": bool(flipped[copier] and not flipped.all()),
        "does_both": copier == needed,
        "layer_1_inert": all(abs(other - loss) < 0.01 for other in without_one),
    }


def _dice(seed: int, recipe: str) -> Json:
    run = train("dice", seed=seed, recipe=recipe)
    experiment = cast(CallingExperiment, run.experiment)
    model, game, rounds = experiment.model, experiment.world, experiment.tested(QUICK_ROUNDS)
    guesses = log_probs(model, rounds)
    right = np.exp(np.take_along_axis(guesses, rounds[:, 1:, None], axis=2))[..., 0].mean(axis=0)
    entropy = -(np.exp(guesses) * guesses).sum(axis=2)[:, CHOICES].mean()
    last = swap_caller(model, game, 2)[:, : len(game.players)].argmin(axis=1) == np.arange(len(game.players))
    return {
        **run.metrics(),
        **_dice_curves(run),
        **_dice_heads(experiment),
        "forced": float(np.delete(right, CHOICES).min()),
        "entropy_excess": float(entropy - math.log(9)),
        "ranked_last": int(np.delete(last, game.first_callee).sum()),
    }


TRIALS = {
    "muon": Trial(partial(_dice, recipe="muon"), 10),
    "adam": Trial(partial(_dice, recipe="adam"), 10),
}


# fmt: off
def _claims(recipe: str) -> list[Claim]:
    rows = [
        ("val_loss", "Validation loss", "0.514", NATS, 0, 0.514),
        ("rule_accuracy", "Rule accuracy", "1.000", NATS, 0.9995),
        ("forced", "Mean probability at the least certain forced position", "0.996 or more", NATS, 0.996),
        ("entropy_excess", "Entropy at the free choices, less ln 9", "near 0", ".3f", -0.1, 0.1),
        ("drop", "Loss shed while copy accuracy goes from 30% to 90%", "0.27", ".2f", 0.2),
        ("sudden", "The share of the run that this takes", "sudden", PERCENT, 0, 0.15),
        ("spike", "Peak gradient norm then, over its lowest before", "a spike", ".1f", 1.5),
        ("dip", "The largest dip in rule accuracy once past 80%", "0.056", ".3f", 0.03),
        ("ranked_last", "Callers whose own name is ranked last", "9 of 9", COUNT, 9),
        ("disagree", "The head that looks most at the caller is not the one missed most", "yes"),
        ("disagree_twice", "The same, counting both mentions of the caller", UNPUBLISHED),
        ("worst_rule", "Worst rule accuracy with one head removed", "0.86", ".3f", 0, 0.9),
        ("worst_caller", "Highest p(caller) with one head removed", UNPUBLISHED, ".3f", 0.03),
        ("copy_flips", "Zeroing one head flips the copy; zeroing an inert one does not", "yes"),
        ("does_both", "One head both copies and suppresses", "yes"),
        ("layer_1_inert", "Layer 1 is inert: no head of it is worth 0.01 nats", "yes"),
    ]
    return [Claim(f"{recipe}_{name}", text, published, recipe, name, *rest)  # type: ignore[arg-type]
            for name, text, published, *rest in rows]
# fmt: on


CLAIMS = {"Dice, Muon recipe": _claims("muon"), "Dice, Adam-only recipe": _claims("adam")}
