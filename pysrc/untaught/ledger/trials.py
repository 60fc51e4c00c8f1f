"""A trial trains from one seed and returns what it observed. Several claims may read one trial."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np

from untaught.basics import Json
from untaught.nn import ops
from untaught.probes import attention_on_caller, hunt, logit_lens, noun_influence
from untaught.probes.ablation import all_heads, guesses_without_each_head
from untaught.probes.findings import clean_head_sets
from untaught.probes.lens import final_cosines
from untaught.probes.rankings import compare_rankings
from untaught.probes.swapping import swap_caller
from untaught.training.demos.agreement import AgreementExperiment
from untaught.training.language import QUICK_ROUNDS, CallingExperiment, log_probs
from untaught.training.recipes import CLOCKWORK, MUON
from untaught.training.run import Run, train
from untaught.worlds.calling import CHOICES, clockwork
from untaught.worlds.ngram import NGram

NOISES = (0.03, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25)


class Trial(NamedTuple):
    observe: Callable[[int], Json]
    seeds: int


def _agreement(seed: int, **settings: Any) -> Json:
    run = Run("agreement", seed=seed, **settings)
    experiment = cast(AgreementExperiment, run.experiment)
    seen = run.train().metrics()
    fronted = [float(experiment.score(experiment.test_set(trap, fronted=1))[0]) for trap in (0, 1)]
    both = min(seen["ordinary_accuracy"], seen["trap_accuracy"])
    return seen | {
        "first_attention": run.history[0]["subject_attention"],
        "transition": seen["click"] and seen["click"] - (seen["plateau_end"] or 0),
        "both": both,
        "inverts": seen["trap_accuracy"] >= 0.95 and seen["ordinary_accuracy"] <= 0.05,
        "fronted_traps": fronted[1],
        "every_order": min(both, *fronted),
        "arcs_tell": noun_influence(experiment.model, experiment.traps)["arcs_tell"],
    }


def _gradients(seed: int) -> Json:
    """In float64, one number at a time: the worst matrix's length of error over its length of gradient."""
    # Untrained Q and K have gradients near 1e-5, which a smaller nudge would lose in rounding.
    run, nudge = Run("agreement", seed=seed), 1e-4
    model, (tokens, answers) = run.model, run.experiment.batch(0, run.settings)
    model.weights = {name: weight.astype(float) for name, weight in model.weights.items()}
    errors = []
    for name, grad in model.gradients(tokens, answers)[1].items():
        weight, slopes = model.weights[name], np.zeros_like(grad)
        for at, start in np.ndenumerate(weight.copy()):
            for sign in (1, -1):
                weight[at] = start + sign * nudge
                slopes[at] += sign * ops.cross_entropy(model(tokens), answers)[0] / (2 * nudge)
            weight[at] = start
        errors.append(float(np.linalg.norm(slopes - grad) / np.linalg.norm(grad)))
    return {"error": max(errors)}


def _long_agreement(seed: int) -> Json:
    run = Run("agreement", seed=seed).train(3000)  # raises if anything stops being finite
    tokens = cast(AgreementExperiment, run.experiment).traps.tokens
    rows = run.model.run_with_cache(tokens)[1]["blocks.0.attn.hook_pattern"].sum(axis=-1)
    return {"row_error": float(np.abs(rows - 1).max())}


def _clockwork(seed: int) -> Json:
    run = train("clockwork", seed=seed)
    experiment = cast(CallingExperiment, run.experiment)
    model, game, tokens = experiment.model, experiment.world, experiment.example[:3]
    paolo, stages = game.first_callee, list(logit_lens(model, tokens).values())
    rounds = experiment.held_out.tolist()
    return run.metrics() | {
        "grows": bool((np.diff([logits[paolo] for logits in stages]) > 0).all()),
        "paolo": float(ops.softmax(stages[-1])[paolo]),
        "cosine": float(final_cosines(model, tokens)[paolo]),
        "by_position": bool((swap_caller(model, game, 0).argmax(axis=1) == paolo).all()),
        "bigram": NGram(rounds * CLOCKWORK.steps, len(game.vocabulary), 2).loss(rounds),
    }


def _loud_clockwork(seed: int) -> Json:
    """Clockwork with the dice recipe, whose embeddings are ten times as large."""
    experiment = CallingExperiment(clockwork(), replace(MUON, steps=CLOCKWORK.steps), seed)
    model, game = experiment.model, experiment.world
    for step in range(experiment.steps):
        grads = model.gradients(*experiment.batch(step, {}))[1]
        experiment.optimiser.step(model.weights, grads, step, experiment.rate_scale(step))
    return {"reads_caller": len(set(swap_caller(model, game, 0).argmax(axis=1))) > 1}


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
    model, found = experiment.model, compare_rankings(experiment)
    rows, intact = found["heads"], found["intact"]
    needed = rows.index(found["needed"])
    twice = attention_on_caller(model, experiment.held_out[:QUICK_ROUNDS], both_mentions=True)
    tokens = experiment.world.vocabulary.encode("<BOS> Pietro chiama Paolo <SEP> Paolo chiama 4 <SEP>")
    without = guesses_without_each_head(model, tokens)[:, -1]
    copier = int(without[:, tokens[-2]].argmin())
    flipped = without.argmax(axis=1) != tokens[-2]
    return {
        "disagree": not found["agree"],
        "disagree_twice": int(twice.argmax()) != needed,
        "worst_rule": intact["rule_accuracy"] + min(row["rule_accuracy"] for row in rows),
        "worst_caller": intact["caller_probability"] + found["needed"]["caller_probability"],
        "copy_flips": bool(flipped[copier] and not flipped.all()),
        "does_both": copier == needed,
        "layer_1_inert": all(
            abs(row["val_loss"]) < 0.01 for row, head in zip(rows, all_heads(model), strict=True) if head[0]
        ),
    }


def _dice(seed: int, recipe: str) -> Json:
    run = train("dice", seed=seed, recipe=recipe)
    experiment = cast(CallingExperiment, run.experiment)
    model, game, rounds = experiment.model, experiment.world, experiment.held_out[:QUICK_ROUNDS]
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


def _hunt(seed: int) -> Json:
    experiment = cast(CallingExperiment, train("dice", seed=seed).experiment)
    found = hunt(experiment.model, experiment.world, seed)
    return {"pinned": found["pinned"], "one_head": any(len(heads) == 1 for heads in clean_head_sets(found))}


def _noisy_dice(seed: int, noise: float) -> Json:
    seen = train("noisy-dice", seed=seed, noise=noise).metrics()
    return seen | {"above_floor": seen["val_loss"] - seen["floor"]}


TRIALS = {
    "agreement": Trial(_agreement, 100),
    "four heads": Trial(partial(_agreement, heads=4), 100),
    "few traps": Trial(partial(_agreement, trap=0.15), 100),
    "no traps": Trial(partial(_agreement, trap=0), 100),
    "all traps": Trial(partial(_agreement, trap=1), 20),
    "fronted": Trial(partial(_agreement, fronted=0.25), 20),
    "fronted, four heads": Trial(partial(_agreement, fronted=0.25, heads=4), 20),
    "values": Trial(partial(_agreement, values="both"), 20),
    "gradients": Trial(_gradients, 10),
    "long": Trial(_long_agreement, 10),
    "clockwork": Trial(_clockwork, 20),
    "loud clockwork": Trial(_loud_clockwork, 10),
    "muon": Trial(partial(_dice, recipe="muon"), 10),
    "adam": Trial(partial(_dice, recipe="adam"), 10),
    "hunt": Trial(_hunt, 10),
    **{f"noise {noise}": Trial(partial(_noisy_dice, noise=noise), 10) for noise in NOISES},
}
