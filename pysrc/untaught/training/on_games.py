"""The Transformer on a calling game."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from untaught.basics import Array, Metrics, Work
from untaught.nn.guessing import guessing
from untaught.nn.hooks import Hook
from untaught.streams import stream
from untaught.training.next_token import HELD_OUT, LanguageExperiment, perplexity
from untaught.training.recipes import Recipe
from untaught.training.settings import Settings
from untaught.worlds.calling import CHOICES, CallingGame
from untaught.worlds.ngram import NGram

CORPUS_ROUNDS, QUICK_ROUNDS = 10_000, 32


class CallingExperiment(LanguageExperiment):
    world: CallingGame
    unit = "rounds"
    curves = ("val_loss", "floor")

    def __init__(self, game: CallingGame, recipe: Recipe, seed: int) -> None:
        super().__init__(game, 4 * game.calls, recipe, seed)
        self.corpus = game.sample(stream(seed, "training"), CORPUS_ROUNDS)
        # A game without chance has only one round.
        self.draws = self.tests = game.sample(stream(seed, "evaluation"), HELD_OUT if game.floor else 1)

    def batch(self, step: int, settings: Settings) -> tuple[Array, Array]:
        rounds = self.corpus[self._turn(step, len(self.corpus))]
        return rounds[:, :-1], rounds[:, 1:]

    def _telling_position(self, example: Array) -> int:
        return CHOICES.start

    def measuring(self, thorough: bool, hooks: Sequence[Hook] = ()) -> Work[Metrics]:
        count = HELD_OUT if thorough else QUICK_ROUNDS
        rounds, tested = self.fresh(count), self.tested(count)
        scores = self.world.score(rounds, (yield from guessing(self.model, rounds, hooks)))
        losses = {name: scores[name] for name in ("val_loss", "kl_gap")}
        if not (self.is_recall or self.are_tests_new):
            scores, tested = losses, rounds
        elif not np.array_equal(rounds, tested):
            scores = self.world.score(tested, (yield from guessing(self.model, tested, hooks))) | losses
        return scores | {
            **self.recall_score(),
            "train_loss": self.loss_on(*self.batch(0, {}), hooks),
            "floor": self.world.floor,
            "perplexity": perplexity(scores["val_loss"]),
            "held_out": len(tested),
        }

    @cached_property
    def ngram_losses(self) -> dict[int, float]:
        """What counting alone achieves, from as many rounds as the model sees in a run."""
        seen, size = self.corpus[: self.steps * self.batch_size].tolist(), len(self.world.vocabulary)
        return {order: NGram(seen, size, order).loss(self.draws.tolist()) for order in (1, 2, 3)}
