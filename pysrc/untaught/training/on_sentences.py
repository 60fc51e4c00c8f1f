"""The Transformer on someone's sentences or minimal pairs, beside a trigram."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from untaught.basics import Array, Metrics, Work, portion
from untaught.nn.guessing import in_chunks, log_probs
from untaught.nn.hooks import Hook
from untaught.streams import stream
from untaught.training.next_token import QUICK_TOKENS, LanguageExperiment, perplexity
from untaught.training.recipes import Recipe
from untaught.training.settings import Settings
from untaught.worlds.language import PADDING, Sentence, padded
from untaught.worlds.ngram import NGram
from untaught.worlds.text import Pair, Split, TextWorld

SORTED_BATCHES = 3


@lru_cache(maxsize=1)
def _prepared(world: TextWorld, seed: int) -> tuple[Split, Array, Array]:
    """The split, and the trigram's log-probability for each held-out sentence and each bad twin."""
    split = world.split(stream(seed, "evaluation"))
    baseline, bad = NGram(split.training, len(world.vocabulary)), [pair.bad for pair in split.held_out_pairs]
    return split, baseline.log_probs(split.held_out), baseline.log_probs(bad) if bad else np.empty(0)


def _by_length(sentences: list[Sentence], batch: int) -> Sequence[int]:
    """An order in which each batch holds sentences of much the same length, so that little is padding."""
    order: list[int] = []
    for start in range(0, len(sentences), SORTED_BATCHES * batch):
        stretch = sorted(
            range(start, min(start + SORTED_BATCHES * batch, len(sentences))),
            key=lambda at: len(sentences[at]),
        )
        order += stretch
    return order


class TextExperiment(LanguageExperiment):
    world: TextWorld
    unit = "sentences"
    baseline = "trigram"
    is_finite = True

    def __init__(self, world: TextWorld, recipe: Recipe, seed: int, by_length: bool = False) -> None:
        super().__init__(world, world.longest - 1, recipe, seed)
        split, self._baseline, self._baseline_bad = _prepared(world, seed)
        self.training, self.held_out, self.pairs = split
        self.draws = self.tests = padded(self.held_out)
        self._order = _by_length(self.training, recipe.batch_size) if by_length else range(len(self.training))
        self.curves = (
            ("pair_accuracy", "baseline_pair_accuracy") if self.pairs else ("val_loss", "baseline_loss")
        )
        mean_length = sum(map(len, self.held_out)) / len(self.held_out)
        self._quick = max(int(QUICK_TOKENS / mean_length), 2 * len(world.groups))

    def batch(self, step: int, settings: Settings) -> tuple[Array, Array]:
        return self.as_batch(
            padded([self.training[self._order[i]] for i in self._turn(step, len(self.training))])
        )

    @property
    def accuracies(self) -> dict[str, str]:
        return {"pair": "pair_accuracy"} if self.pairs else {}

    @property
    def has_tests(self) -> bool:
        return False  # but for the sentences that it sets aside

    @cached_property
    def _own_sentences(self) -> set[Sentence]:
        return set(self.training)

    def remark(self, tokens: Sequence[int]) -> tuple[str, bool | None]:
        return ("a copy from your data" if tuple(tokens) in self._own_sentences else "new"), None

    def sentence_log_probs(self, sentences: Sequence[Sentence], hooks: Sequence[Hook] = ()) -> Work[Array]:
        totals = []
        for chunk in in_chunks(len(sentences), max(map(len, sentences))):
            tokens = padded(sentences[chunk])
            guesses = log_probs(self.model, tokens, hooks)
            each = np.take_along_axis(guesses, tokens[:, 1:, None], axis=2)[..., 0]
            totals.append(np.where(tokens[:, 1:] == PADDING, 0, each).sum(axis=1, dtype=float))
            yield chunk.start / len(sentences)
        return np.concatenate(totals)

    def measuring(self, thorough: bool, hooks: Sequence[Hook] = ()) -> Work[Metrics]:
        sample, trained_on = (
            self.fresh_rows()[: None if thorough else self._quick],
            self.training[: self._quick],
        )
        sentences, pairs = (
            [self.held_out[at] for at in sample],
            [self.pairs[at] for at in sample if self.pairs],
        )
        good = yield from portion(self.sentence_log_probs(sentences, hooks), 0, 0.5 if pairs else 0.9)
        seen = yield from self.sentence_log_probs(trained_on, hooks)
        loss = _per_token(good, sentences)
        scores = {
            "val_loss": loss,
            "train_loss": _per_token(seen, trained_on),
            "baseline_loss": _per_token(self._baseline[sample], sentences),
            "perplexity": perplexity(loss),
            "held_out": len(sentences),
            **self.recall_score(),
        }
        if pairs:
            bad = yield from portion(self.sentence_log_probs([pair.bad for pair in pairs], hooks), 0.5, 1)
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
        return {label: float(won.mean()) for label, won in {name: wins, **by_group}.items() if len(won)}


def _per_token(log_probs: Array, sentences: Sequence[Sentence]) -> float:
    return float(-log_probs.sum() / sum(len(sentence) - 1 for sentence in sentences))
