"""Figures about the reader's own world."""

import time

import numpy as np

from untaught.basics import Json
from untaught.browser.views.pointing import experiment_of, likeliest
from untaught.nn import ops
from untaught.probes.sampling import continue_text
from untaught.training.experiment import stream
from untaught.training.language import QUICK_ROUNDS, TextExperiment, log_probs
from untaught.training.run import Run
from untaught.worlds.calling import CHOICES, CHOOSERS
from untaught.worlds.text import END, MARKERS

SAMPLES = 3
LONGEST_EDITABLE = 100_000  # characters of data that are sent back for the text box
OVERHEAD = 1.6  # a run's time over that of its gradients alone: the optimiser and the measuring


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def world(run: Run) -> Json:
    experiment = run.experiment
    if not isinstance(experiment, TextExperiment):
        game = run.world
        return {
            "kind": "game",
            "game": {"players": game.players, "calls": game.calls, "table": game.odds},
            "summary": f"A game of {len(game.players)} players and {game.calls} calls a round.",
        }
    training = _counted(len(experiment.training), "sentence")
    held_out = _counted(len(experiment.held_out), "pair" if experiment.pairs else "sentence")
    words = _counted(len(run.world.vocabulary) - len(MARKERS), "different token")
    return {
        "kind": "pairs" if experiment.pairs else "text",
        "summary": f"{training} to train on, {held_out} held out, {words}.",
        "text": run.data if len(run.data) <= LONGEST_EDITABLE else None,
    }


def learned(run: Run, text: str = "", draw: int = 0) -> Json:
    """For a game, the model's table beside the true one. For text, its next words and some samples."""
    experiment = experiment_of(run)
    if isinstance(experiment, TextExperiment):
        prefix, rng = run.world.read(text), stream(run.settings["seed"], "display", draw)
        samples = [continue_text(experiment.model, prefix, END, rng) for _ in range(SAMPLES if draw else 0)]
        return {
            "guesses": likeliest(run, ops.softmax(run.model(prefix)[0, -1]), 8),
            "samples": [
                " ".join(run.world.vocabulary.decode(t for t in tokens if t >= len(MARKERS)))
                for tokens in samples
            ],
        }
    game = run.world
    rounds = game.sample(stream(run.settings["seed"], "display"), 2 * QUICK_ROUNDS)
    probs, callers = (
        np.exp(log_probs(experiment.model, rounds)[:, CHOICES, : len(game.players)]),
        rounds[:, CHOOSERS],
    )
    table = [
        probs[callers == seat].mean(axis=0) if (callers == seat).any() else None
        for seat in range(len(game.players))
    ]
    return {"players": game.players, "true": game.table, "learned": table}


def estimate(run: Run) -> Json:
    """Seconds for a whole run on this device, from the quickest of a few gradients, thrown away."""
    times: list[float] = []
    while len(times) < 4 and sum(times) < 0.3:
        start = time.perf_counter()
        run.model.gradients(*run.experiment.batch(len(times), run.settings))
        times.append(time.perf_counter() - start)
    return {"seconds": min(times) * run.experiment.steps * OVERHEAD}
