"""The Transformer on running text, beside a trigram."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from untaught.basics import Array, Metrics, Work
from untaught.nn.guessing import in_chunks
from untaught.nn.hooks import Hook
from untaught.nn.writing import Writer
from untaught.streams import stream
from untaught.training.next_token import LanguageExperiment, perplexity
from untaught.training.recipes import Recipe
from untaught.training.settings import Settings
from untaught.worlds.language import MARKERS, Sentence
from untaught.worlds.ngram import NGram
from untaught.worlds.prompt import Prompt
from untaught.worlds.running import WINDOW, RunningText

MOST_HELD_OUT, QUICK, COUNTED = 2_000, 32, 5_000  # windows
PARAGRAPH, HALF = 240, WINDOW // 2
SHOWN_POSITION = 15  # far enough in to have something to read, and near enough to draw


@lru_cache(maxsize=1)
def _prepared(world: RunningText) -> tuple[Array, Array]:
    """Held-out windows, shuffled so that any first few are a fair sample; and the trigram's loss on each."""
    windows = stream(0, "evaluation").permutation(world.spread(world.held_out, MOST_HELD_OUT))
    trigram = NGram(world.spread(world.training, COUNTED).tolist(), len(world.vocabulary))
    return windows, -trigram.log_probs(windows.tolist()) / WINDOW


@lru_cache(maxsize=2)
def _starts(length: int, seed: int, epoch: int) -> Array:
    """Each pass over the text cuts it at other places, and takes the windows in another order."""
    rng = stream(seed, "training", epoch)
    return rng.integers(WINDOW) + WINDOW * rng.permutation((length - WINDOW) // WINDOW)


class RunningExperiment(LanguageExperiment):
    world: RunningText
    unit, baseline, curves = "windows", "trigram", ("val_loss", "baseline_loss")
    is_finite = True

    def __init__(self, world: RunningText, recipe: Recipe, seed: int) -> None:
        super().__init__(world, WINDOW, recipe, seed)
        self.measure_every = max(recipe.steps // 20, 1)
        self.draws, self._baseline = _prepared(world)
        self.tests, self._met = self.draws, self.batch(0, {})

    def batch(self, step: int, settings: Settings) -> tuple[Array, Array]:
        text = self.world.training
        turns = (
            divmod(at, (len(text) - WINDOW) // WINDOW)
            for at in range(step * self.batch_size, (step + 1) * self.batch_size)
        )
        windows = self.world.windows(
            text, np.array([_starts(len(text), self.seed, epoch)[at] for epoch, at in turns])
        )
        return windows[:, :-1], windows[:, 1:]

    def examples_in(self, inputs: Array) -> Iterable[Sentence]:
        """In halves: wherever another run cuts this text, each of its windows has a whole one in it."""
        return super().examples_in(inputs.reshape(-1, HALF))

    def giveaways(self, example: Sentence) -> tuple[Sentence, ...]:
        return tuple(example[at : at + HALF] for at in range(len(example) - HALF + 1))

    def measuring(self, thorough: bool, hooks: Sequence[Hook] = ()) -> Work[Metrics]:
        rows = self.fresh_rows()[: None if thorough else QUICK]
        windows, total = self.draws[rows], 0.0
        for chunk in in_chunks(*windows.shape):
            total += self.loss_on(windows[chunk, :-1], windows[chunk, 1:], hooks) * len(windows[chunk])
            yield chunk.start / len(windows)
        return {
            "val_loss": total / len(windows),
            "train_loss": self.loss_on(*self._met, hooks),
            "baseline_loss": float(self._baseline[rows].mean()),
            "perplexity": perplexity(total / len(windows)),
            "held_out": len(windows),
            **self.recall_score(),
        }

    def _telling_position(self, example: Array) -> int:
        return SHOWN_POSITION

    def prompt(self, text: str = "", draw: int = 0, position: int | None = None) -> Prompt:
        return Prompt.typed(self.world.read(text), position) if text else super().prompt("", draw, position)

    def lesson(self, inputs: Array, targets: Array) -> Prompt:
        return Prompt(inputs[0], SHOWN_POSITION, int(targets[0, SHOWN_POSITION]))

    def writing(self, text: str, temperature: float, seed: int) -> Iterator[int]:
        """The letters of a paragraph."""
        writer = Writer(self.model, self.world.read(text), stream(seed, "display"), temperature)
        return writer.writing(len(writer.tokens) + PARAGRAPH, among=slice(len(MARKERS), None))

    def generate(self, prefix: str, temperature: float, seed: int) -> str:
        return prefix + self.world.spell(self.writing(prefix, temperature, seed))
