"""Experiments in which the Transformer guesses the next token: on a calling game, or on someone's text."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from untaught.basics import Array, Metrics
from untaught.nn import ops
from untaught.nn.model import Hook
from untaught.nn.optim import Optimiser
from untaught.nn.transformer import Transformer, TransformerConfig
from untaught.training.experiment import Experiment, stream
from untaught.training.recipes import Recipe
from untaught.training.settings import Settings
from untaught.worlds.calling import CallingGame
from untaught.worlds.ngram import NGram
from untaught.worlds.text import PADDING, Pair, Sentence, TextWorld, padded

CORPUS_ROUNDS, HELD_OUT_ROUNDS, QUICK_ROUNDS = 10_000, 1_000, 32
QUICK_TOKENS = 1_500
TOKENS_AT_ONCE = 400  # small enough for the activations to stay in cache


class LanguageExperiment(Experiment):
    model: Transformer
    example: Array  # the held-out sequence that the instruments show

    def __init__(self, world: CallingGame | TextWorld, context: int, recipe: Recipe, seed: int) -> None:
        self.world, self.recipe, self.seed = world, recipe, seed
        self.steps, self.batch_size = recipe.steps, recipe.batch_size
        self.measure_every = max(recipe.steps // 40, 1)
        shape = (len(world.vocabulary), context, recipe.layers, recipe.heads, recipe.width)
        config = TransformerConfig(*shape, recipe.embed_std, recipe.embed_gain, recipe.query_key_gain)
        self.model = Transformer(config, stream(seed, "weights"))
        self.optimiser = Optimiser(self.model.weights, recipe.rule_for)

    @abstractmethod
    def measure(self, thorough: bool, hooks: Sequence[Hook] = ()) -> Metrics: ...

    def rate_scale(self, step: int) -> float:
        return self.recipe.rate_scale(step)

    def _turn(self, step: int, corpus_size: int) -> Array:
        """The corpus is in random order already, so training reads through it and starts again."""
        return np.arange(step * self.batch_size, (step + 1) * self.batch_size) % corpus_size


def _in_chunks(count: int, length: int) -> Iterator[slice]:
    size = max(TOKENS_AT_ONCE // length, 1)
    return (slice(start, start + size) for start in range(0, count, size))


def log_probs(model: Transformer, rounds: Array, hooks: Sequence[Hook] = ()) -> Array:
    """The model's guesses at every position of some rounds but the last."""
    chunks = _in_chunks(*rounds.shape)
    return np.concatenate(
        [ops.log_softmax(model.run_with_hooks(rounds[chunk, :-1], hooks)) for chunk in chunks]
    )


class CallingExperiment(LanguageExperiment):
    world: CallingGame
    unit = "rounds"
    curves = ("val_loss", "floor")

    def __init__(self, game: CallingGame, recipe: Recipe, seed: int) -> None:
        super().__init__(game, 4 * game.calls, recipe, seed)
        self.corpus = game.sample(stream(seed, "training"), CORPUS_ROUNDS)
        # A game without chance has only one round to hold out.
        self.held_out = game.sample(stream(seed, "evaluation"), HELD_OUT_ROUNDS if game.floor else 1)
        self.example = self.held_out[0]

    def batch(self, step: int, settings: Settings) -> tuple[Array, Array]:
        rounds = self.corpus[self._turn(step, len(self.corpus))]
        return rounds[:, :-1], rounds[:, 1:]

    def measure(self, thorough: bool, hooks: Sequence[Hook] = ()) -> Metrics:
        rounds = self.held_out if thorough else self.held_out[:QUICK_ROUNDS]
        scores = self.world.score(rounds, log_probs(self.model, rounds, hooks))
        return scores | {
            "floor": self.world.floor,
            "perplexity": _perplexity(scores["val_loss"]),
            "held_out": len(rounds),
        }

    @cached_property
    def ngram_losses(self) -> dict[int, float]:
        """What counting alone achieves, from as many rounds as the model sees in a run."""
        seen, size = self.corpus[: self.steps * self.batch_size].tolist(), len(self.world.vocabulary)
        return {order: NGram(seen, size, order).loss(self.held_out.tolist()) for order in (1, 2, 3)}


class TextExperiment(LanguageExperiment):
    world: TextWorld
    unit = "sentences"

    def __init__(self, world: TextWorld, recipe: Recipe, seed: int) -> None:
        super().__init__(world, world.longest - 1, recipe, seed)
        self.training, self.held_out, self.pairs = world.split(stream(seed, "evaluation"))
        self.example = np.array(self.held_out[0])
        self.curves = (
            ("pair_accuracy", "baseline_pair_accuracy") if self.pairs else ("val_loss", "baseline_loss")
        )
        mean_length = sum(map(len, self.held_out)) / len(self.held_out)
        self._quick = max(int(QUICK_TOKENS / mean_length), 2 * len(world.groups))
        baseline = NGram(self.training, len(world.vocabulary))
        self._baseline = baseline.log_probs(self.held_out)
        self._baseline_bad = (
            baseline.log_probs([pair.bad for pair in self.pairs]) if self.pairs else np.empty(0)
        )

    def batch(self, step: int, settings: Settings) -> tuple[Array, Array]:
        tokens = padded([self.training[i] for i in self._turn(step, len(self.training))])
        return tokens[:, :-1], np.where(tokens[:, 1:] == PADDING, ops.UNSCORED, tokens[:, 1:])

    def sentence_log_probs(self, sentences: Sequence[Sentence], hooks: Sequence[Hook] = ()) -> Array:
        totals = []
        for chunk in _in_chunks(len(sentences), max(map(len, sentences))):
            tokens = padded(sentences[chunk])
            guesses = log_probs(self.model, tokens, hooks)
            each = np.take_along_axis(guesses, tokens[:, 1:, None], axis=2)[..., 0]
            totals.append(np.where(tokens[:, 1:] == PADDING, 0, each).sum(axis=1, dtype=float))
        return np.concatenate(totals)

    def measure(self, thorough: bool, hooks: Sequence[Hook] = ()) -> Metrics:
        sample = slice(None if thorough else self._quick)
        sentences, pairs = self.held_out[sample], self.pairs[sample]
        good = self.sentence_log_probs(sentences, hooks)
        tokens = sum(len(sentence) - 1 for sentence in sentences)
        loss, baseline_loss = float(-good.sum() / tokens), float(-self._baseline[sample].sum() / tokens)
        scores = {
            "val_loss": loss,
            "baseline_loss": baseline_loss,
            "perplexity": _perplexity(loss),
            "held_out": len(sentences),
        }
        if pairs:
            bad = self.sentence_log_probs([pair.bad for pair in pairs], hooks)
            scores |= self._accuracies("pair_accuracy", pairs, good - bad)
            scores |= self._accuracies(
                "baseline_pair_accuracy", pairs, self._baseline[sample] - self._baseline_bad[sample]
            )
        return scores

    def _accuracies(self, name: str, pairs: list[Pair], margins: Array) -> Metrics:
        wins = np.heaviside(margins, 0.5)  # a tie is a coin toss
        by_group = {
            f"{name}:{group}": wins[[pair.group == group for pair in pairs]] for group in self.world.groups
        }
        return {label: float(won.mean()) for label, won in {name: wins, **by_group}.items()}


def _perplexity(loss: float) -> float:
    return math.exp(min(loss, 700))
