"""Experiments in which the Transformer guesses the next token: what they share, and the calling games."""

import math
import sys
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from untaught.basics import Array, Metrics, Work, finish
from untaught.nn import ops
from untaught.nn.guessing import check_luck, guessing, in_chunks
from untaught.nn.hooks import Hook
from untaught.nn.optim import Optimiser
from untaught.nn.transformer import Transformer, TransformerConfig
from untaught.streams import stream
from untaught.training.experiment import Experiment
from untaught.training.generation import invent
from untaught.training.recipes import Recipe
from untaught.training.settings import Settings
from untaught.worlds.calling import CHOICES, CallingGame
from untaught.worlds.language import NEXT_TOKEN, LanguageWorld
from untaught.worlds.ngram import NGram
from untaught.worlds.prompt import Prompt
from untaught.worlds.skill import Skill
from untaught.worlds.vocabulary import EOS

CORPUS_ROUNDS, HELD_OUT, QUICK_ROUNDS = 10_000, 1_000, 32
QUICK_TOKENS = 1_500
FEWEST_UNSEEN = 10  # examples, for a skill's score to mean anything


class LanguageExperiment(Experiment):
    model: Transformer
    world: Any
    draws: Array  # examples for the loss
    tests: Array  # and for the skills
    tests_are_barred = False  # from training
    baseline = ""  # the name of whatever `baseline_loss` measures, if anything does
    is_finite = False  # whether training goes over the same examples, and so can learn them by heart

    def __init__(self, world: LanguageWorld, context: int, recipe: Recipe, seed: int) -> None:
        self.world, self.recipe, self.seed = world, recipe, seed
        self.steps, self.batch_size = recipe.steps, recipe.batch_size
        self.measure_every = max(recipe.steps // 40, 1)
        shape = (len(world.vocabulary), context, recipe.layers, recipe.heads, recipe.width)
        gains = (recipe.embed_std, recipe.embed_gain, recipe.query_key_gain)
        config = TransformerConfig(*shape, *gains, recipe.attention_only)
        self.model = Transformer(config, stream(seed, "weights"), world.vocabulary)
        self._asked: dict[str, Array] = {}
        self.optimiser = Optimiser(self.model.weights, recipe.rule_for, recipe.weight_decay)

    @abstractmethod
    def measuring(self, thorough: bool, hooks: Sequence[Hook] = ()) -> Work[Metrics]: ...

    def fresh(self, count: int) -> Array:
        """The first few examples for the loss. In a small world, training may draw the same ones."""
        return self.world.trimmed(self.draws[:count])

    def measure(self, thorough: bool, hooks: Sequence[Hook] = ()) -> Metrics:
        return finish(self.measuring(thorough, hooks))

    def rate_scale(self, step: int) -> float:
        return self.recipe.rate_scale(step)

    @property
    def stage(self) -> int:
        return 0

    @property
    def example(self) -> Array:
        return self.world.unpadded(self.fresh(1)[0])

    @property
    def floor(self) -> float | None:
        return getattr(self.world, "floor", None)

    @property
    def accuracies(self) -> dict[str, str]:
        """The metrics that are shares got right, by what they are called."""
        return {name: f"{name}_accuracy" for name in self.world.skills}

    @property
    def skills(self) -> tuple[str, ...]:
        return self.world.skills or (NEXT_TOKEN,)

    def _last_asked(self, skill: str) -> Array:
        """For each test, the last position at which the skill is tested; -1 if it is not."""
        if skill not in self._asked:
            last = self._asked[skill] = np.full(len(self.tests), -1)
            for chunk in in_chunks(*self.tests.shape):
                questions = self.world.skill(skill, self.tests[chunk])
                np.maximum.at(last, chunk.start + questions.rows, questions.positions)
        return self._asked[skill]

    def _as_asked(self, last_asked: Array) -> Sequence[Sequence[int]]:
        """Each test, as far as makes it the test that it is."""
        ends = np.minimum(last_asked + 2, self.world.lengths(self.tests) - 1)
        return [row[:end] for row, end in zip(self.tests.tolist(), ends, strict=True)]

    def _unseen_tests(self) -> Array | None:
        """Which tests these weights have not been trained on; None if a skill has too few of those."""
        if (not self.step or self.tests_are_barred) and not len(self.inherited):
            return np.ones(len(self.tests), bool)
        asked = np.stack([self._last_asked(name) for name in self.skills])
        unseen = self.unseen(f"tests {self.stage}", lambda: self._as_asked(asked.max(axis=0)))
        is_enough = ((asked >= 0) & unseen).sum(axis=1) >= np.minimum(
            FEWEST_UNSEEN, (asked >= 0).sum(axis=1) / 2
        )
        return unseen if is_enough.all() else None

    @property
    def is_recall(self) -> bool:
        """Whether the world is so small that skills have to be scored on examples that were trained on."""
        return self._unseen_tests() is None

    def tested(self, count: int) -> Array:
        """About so many tests that these weights have not been trained on, unless it `is_recall`."""
        unseen = self._unseen_tests()
        if unseen is None or unseen[:count].all():
            return self.world.trimmed(self.tests[:count])
        # Each skill keeps its share, though training uses up some skills' tests sooner than others'.
        asks = [self._last_asked(name) >= 0 for name in self.skills]
        rows = np.concatenate([np.flatnonzero(each & unseen)[: max(each[:count].sum(), 1)] for each in asks])
        return self.world.trimmed(self.tests[np.unique(rows)])

    def skill(self, name: str, tokens: int, fresh: bool = False) -> Skill:
        """Its questions in about so many tokens' worth of examples. `fresh` gives others, if any."""
        pool = self.tested(4 * max(tokens // len(self.example), 8))
        pool = pool[np.unique(self.world.skill(name, pool).rows)] if name != NEXT_TOKEN else pool
        half = pool[int(fresh) :: 2] if len(pool) > 1 else pool
        return self.world.skill(name, half[: max(tokens // pool.shape[1], 4)])

    def prompt(self, text: str = "", draw: int = 0, position: int | None = None) -> Prompt:
        if text.strip():
            return Prompt.typed(self.world.read(text), position)
        example = self.world.unpadded(self.tests[draw % len(self.tests)])
        at = self._telling_position(example) if position is None else min(position, len(example) - 2)
        return Prompt(example[:-1], at, int(example[at + 1]))

    def opening(self, text: str, draw: int, whole: bool = False) -> Array:
        """What the model is given before it writes. A `whole` question is one that it need not finish."""
        return self.world.read(text)

    def generate(self, prefix: str, temperature: float, seed: int) -> str:
        check_luck(temperature, seed)
        return self.world.spell(invent(self.model, self.world, self.opening(prefix, seed), temperature, seed))

    def watched(self, prompt: Prompt) -> dict[int, str]:
        return self.world.watched(prompt.read) | super().watched(prompt)

    def remark(self, tokens: Sequence[int]) -> tuple[str, bool | None] | None:
        """A few words on an example that the model made up, and whether they praise or blame it."""
        return self.world.remark(tokens)

    def lesson(self, inputs: Array, targets: Array) -> Prompt:
        tokens = self.world.unpadded(inputs[0])
        end = self.world.vocabulary[EOS]
        example = tokens if tokens[-1] == end else np.array([*tokens, end])
        at = self._telling_position(example)
        return Prompt(example[:-1], at, int(example[at + 1]))

    def _telling_position(self, example: Array) -> int:
        """Where a skill is tested, with something to look back at; or else at the last scored word."""
        for name in self.world.skills:
            positions = self.world.skill(name, example[None]).positions
            if len(positions):
                return int(positions[len(positions) // 2])
        scored = np.flatnonzero(self.world.scored(example[None])[0, :-1])
        return int(scored[-1]) if len(scored) else 0

    def as_batch(self, examples: Array) -> tuple[Array, Array]:
        return examples[:, :-1], np.where(self.world.scored(examples), examples[:, 1:], ops.UNSCORED)

    def _turn(self, step: int, corpus_size: int) -> Array:
        """The corpus is in random order already, so training reads through it and starts again."""
        return np.arange(step * self.batch_size, (step + 1) * self.batch_size) % corpus_size

    def loss_on(self, inputs: Array, targets: Array, hooks: Sequence[Hook] = ()) -> float:
        total = 0.0
        for chunk in in_chunks(*inputs.shape):
            if count := int((targets[chunk] != ops.UNSCORED).sum()):
                total += (
                    count
                    * ops.cross_entropy(self.model.run_with_hooks(inputs[chunk], hooks), targets[chunk])[0]
                )
        return total / int((targets != ops.UNSCORED).sum())


def perplexity(loss: float) -> float:
    return math.inf if loss > math.log(sys.float_info.max) else math.exp(loss)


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
        if not np.array_equal(rounds, tested):
            skills = self.world.score(tested, (yield from guessing(self.model, tested, hooks)))
            scores = skills | {name: scores[name] for name in ("val_loss", "kl_gap")}
        return scores | {
            "recall": int(self.is_recall),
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
