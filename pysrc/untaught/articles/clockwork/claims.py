"""What the article says about many runs, and the trials that measure it."""

from dataclasses import replace
from typing import cast

import numpy as np

from untaught import train
from untaught.basics import Json
from untaught.ledger.claims import NATS, UNPUBLISHED, Claim, Trial
from untaught.nn import ops
from untaught.nn.transformer import Transformer
from untaught.probes import logit_lens
from untaught.probes.calling.swapping import swap_caller
from untaught.probes.lens import final_cosines
from untaught.training.curriculum import Curriculum
from untaught.training.on_games import CallingExperiment
from untaught.training.recipes import MUON
from untaught.worlds.ngram import NGram

from .demo import GAME, RECIPE


def _clockwork(seed: int) -> Json:
    run = train("clockwork", seed=seed)
    experiment = cast(CallingExperiment, run.experiment)
    model, game, tokens = experiment.model, experiment.world, experiment.example[:3]
    paolo, stages = game.first_callee, list(logit_lens(model, tokens).values())
    rounds = experiment.draws.tolist()
    return run.metrics() | {
        "grows": bool((np.diff([logits[paolo] for logits in stages]) > 0).all()),
        "paolo": float(ops.softmax(stages[-1])[paolo]),
        "cosine": float(final_cosines(model, tokens)[paolo]),
        "by_position": bool((swap_caller(model, game, 0).argmax(axis=1) == paolo).all()),
        "bigram": NGram(rounds * RECIPE.steps, len(game.vocabulary), 2).loss(rounds),
    }


def _loud_clockwork(seed: int) -> Json:
    """Clockwork with the dice recipe, whose embeddings are ten times as large."""
    experiment = CallingExperiment(GAME, replace(MUON, steps=RECIPE.steps), seed)
    model = cast(Transformer, Curriculum([experiment], {}).trained())
    return {"reads_caller": len(set(swap_caller(model, GAME, 0).argmax(axis=1))) > 1}


TRIALS = {
    "clockwork": Trial(_clockwork, 20),
    "loud clockwork": Trial(_loud_clockwork, 10),
}

# fmt: off
CLAIMS = {"Clockwork": [
    Claim("clockwork_loss", "Loss", "0.0012", "clockwork", "val_loss", NATS, high=0.002),
    Claim("grows", "Paolo’s logit grows with each write", "0.08 to 8.15", "clockwork", "grows"),
    Claim("paolo", "p(Paolo) at the end", "0.9986", "clockwork", "paolo", NATS, 0.998),
    Claim("cosine", "Cosine of the final vector with Paolo’s embedding", "0.978",
          "clockwork", "cosine", ".3f", 0.95),
    Claim("by_position", "The first call gives Paolo for every caller", "yes", "clockwork", "by_position"),
    Claim("reads_caller", "With the dice recipe, the answer moves with the caller", UNPUBLISHED,
          "loud clockwork", "reads_caller"),
    Claim("bigram", "A bigram predicts clockwork perfectly: its loss", "claimed",
          "clockwork", "bigram", NATS, high=0.01),
]}
# fmt: on
