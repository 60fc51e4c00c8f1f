"""The Transformer on an author's `World`: by its examples, or by marks for the model's own answers."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from untaught.basics import Array, Metrics, UntaughtError, Work, quoted
from untaught.nn.guessing import in_chunks, log_probs
from untaught.nn.hooks import Hook
from untaught.nn.transformer import Transformer
from untaught.nn.writing import write_all
from untaught.streams import stream
from untaught.training.marking import TRIES, marked_task
from untaught.training.next_token import HELD_OUT, QUICK_TOKENS, LanguageExperiment, perplexity
from untaught.training.recipes import Recipe
from untaught.training.settings import Settings
from untaught.training.task import Task
from untaught.worlds.language import END, MOST_TOKENS, START, Sentence, padded
from untaught.worlds.own import World
from untaught.worlds.prompt import Prompt

WHOLE = "answer"  # among the skills, whether a whole answer is right
TAKEN: tuple[str, ...] = (
    "step",
    "examples",
    "parameters",
    "gradient_norm",
    "held_out",
    "recall",
    "perplexity",
    "edits",
)
TAKEN += ("val_loss", "train_loss")


@dataclass(frozen=True)
class Ask:
    """A model, for an author to put questions to."""

    model: Transformer
    world: World
    hooks: Sequence[Hook] = ()

    def _tokens(self, text: str | Sequence[str]) -> Sentence:
        words = self.world.vocabulary
        tokens = (
            self.world.read(text)
            if isinstance(text, str)
            else words.encode(list(map(str, text)), prepend_bos=True)
        )
        return tuple(tokens.tolist())

    def _each(self, texts: str | Iterable[str | Sequence[str]]) -> list[Sentence]:
        return list(map(self._tokens, [texts] if isinstance(texts, str) else texts))

    def __call__(self, questions: str | Iterable[str | Sequence[str]]) -> list[list[str]]:
        """The words that it writes after each, by its top guesses."""
        asked = self._each(questions)
        texts = zip(
            asked, write_all(self.model, asked, self.world.longest, END, None, self.hooks), strict=True
        )
        return [
            self.world.vocabulary.decode(token for token in text[len(start) :] if token != END)
            for start, text in texts
        ]

    def chances(self, examples: str | Iterable[str | Sequence[str]], words: Sequence[str]) -> Array:
        """The chance of each of `words` at each place in each example: (example, place, word)."""
        guesses = log_probs(self.model, padded(self._each(examples)), self.hooks)
        return np.exp(guesses[..., self.world.vocabulary.encode(words)])


class WorldExperiment(LanguageExperiment):
    world: World
    own_measure: Callable[[Ask], Metrics] | None = None  # the author's

    def __init__(self, world: World, recipe: Recipe, seed: int, unit: str = "examples") -> None:
        # Positions cost no weights, so there is room for an example longer than any that was surveyed.
        super().__init__(world, MOST_TOKENS + 1, recipe, seed)
        self.unit, self.is_finite = unit, bool(world.held_out)
        self.curves = ("reward",) if world.reward else tuple(self.accuracies.values()) or ("val_loss",)
        rng = stream(0, "evaluation")
        if world.held_out:
            self.draws = padded([world.held_out[i] for i in rng.permutation(len(world.held_out))])
        else:
            self.draws = world.sample(rng, HELD_OUT)
        self.tests = padded(world.tests) if world.tests else self.draws
        self._quick = max(QUICK_TOKENS // self.draws.shape[1], 32)
        count = self._quick if self.is_finite else self.batch_size
        self._met = self.as_batch(world.sample(stream(seed, "training", 0), count))

    @property
    def accuracies(self) -> dict[str, str]:
        return super().accuracies | ({WHOLE: "answer_accuracy"} if self.world.has_answers else {})

    @property
    def has_tests(self) -> bool:
        return bool(self.accuracies or self.world.reward)

    def _questions(self, examples: Array) -> list[Sentence]:
        return [self.world.question(example) for example in examples.tolist()]

    def examples_in(self, inputs: Array) -> Iterable[Sentence]:
        """A question counts as met whatever its answer was, so it is put down again with a blank one."""
        asked = [(*question, START) for question in self._questions(inputs)] if self.world.answer else []
        return [*super().examples_in(inputs), *asked]

    def giveaways(self, example: Sentence) -> tuple[Sentence, ...]:
        if self.world.answer is None or self.world.vocabulary[self.world.answer] not in example:
            return (example,)
        return example, (*self.world.question(example), START)

    def _telling_position(self, example: Array) -> int:
        if self.world.answer is None or self.world.skills:
            return super()._telling_position(example)
        asked = len(self.world.question(example.tolist()))
        return max((asked + len(example)) // 2 - 2, asked - 1)

    def lesson(self, inputs: Array, targets: Array) -> Prompt:
        if not self.world.reward:
            return super().lesson(inputs, targets)
        at = int((targets[0] >= 0).argmax())  # the first word of the model's own answer
        return Prompt(inputs[0, : at + 1], at, int(targets[0, at]))

    def opening(self, text: str, draw: int, whole: bool = False) -> Array:
        given, answer = self.world.read(text), self.world.answer
        if answer is None or self.world.vocabulary[answer] in given:
            return given
        if text.strip():
            return np.append(given, self.world.vocabulary[answer]) if whole else given
        pool = self._questions(self.tested(self._quick))
        return np.array(pool[draw % len(pool)])

    def remark(self, tokens: Sequence[int]) -> tuple[str, bool | None] | None:
        world = self.world
        if (own := world.remark(tokens)) or (world.answer and world.vocabulary[world.answer] not in tokens):
            return own
        if world.reward:
            return f"marked {world.mark(tuple(tokens)):g}", None
        question = world.question(tokens)
        known = self.tests[(self.tests[:, : len(question)] == question[: self.tests.shape[1]]).all(axis=1)]
        truths = [tuple(world.unpadded(example).tolist()) for example in known[:50]]
        if world.answer is None or not truths:
            return None
        return (
            ("right", True)
            if tuple(tokens) in truths
            else (f"should be {world.spell(truths[0][len(question) :])}", False)
        )

    def ask(self, hooks: Sequence[Hook] = ()) -> Ask:
        return Ask(self.model, self.world, hooks)

    def task(self, settings: Settings) -> Task:
        if not self.world.reward:
            return super().task(settings)
        questions = self._questions(self.batch(self.step, settings)[0])
        each, luck = [one for one in questions for _ in range(TRIES)], stream(self.seed, "answers", self.step)
        return marked_task(
            questions, write_all(self.model, each, self.world.longest, END, luck), self.world.mark
        )

    def _own_scores(self, hooks: Sequence[Hook], is_model_finite: bool) -> Metrics:
        scores = self.own_measure(self.ask(hooks)) if self.own_measure else {}
        if not isinstance(scores, Mapping):
            raise UntaughtError(f"measure must give a dictionary of scores, not {quoted(repr(scores))}.")
        taken = (*TAKEN, *self.accuracies.values(), *["reward"] * bool(self.world.reward))
        for name, value in scores.items():
            if not isinstance(name, str) or name in taken:
                raise UntaughtError(f"measure cannot call a score {quoted(name)}. Choose another name.")
            if not isinstance(value, Real | np.bool_) or (is_model_finite and not math.isfinite(value)):
                raise UntaughtError(
                    f"At step {self.step}, measure gave {quoted(value)} for {quoted(name)}. "
                    "It must give a number, or leave that score out."
                )
        return {name: float(value) for name, value in scores.items()}

    def _mean_mark(self, tested: Array, hooks: Sequence[Hook]) -> float:
        luck = stream(0, "evaluation")
        tries = write_all(self.model, self._questions(tested), self.world.longest, END, luck, hooks)
        return sum(map(self.world.mark, tries)) / len(tries)

    def batch(self, step: int, settings: Settings) -> tuple[Array, Array]:
        return self.as_batch(self.world.sample(stream(self.seed, "training", step), self.batch_size))

    def _wins(self, name: str, examples: Array, guesses: Array) -> Array:
        if name == WHOLE and self.world.has_answers:
            # Writing by its top guesses, it gives the true answer just if each word of that is a top guess.
            return ((guesses.argmax(axis=2) == examples[:, 1:]) | ~self.world.in_answer(examples)).all(axis=1)
        skill = self.world.skill(name, examples)
        return skill.wins(skill.asked(guesses))

    def measuring(self, thorough: bool, hooks: Sequence[Hook] = ()) -> Work[Metrics]:
        """A few examples at a time: all the guesses at once would not fit, with a large vocabulary."""
        count = max(len(self.draws), len(self.tests)) if thorough else self._quick
        scorable = self.scorable if self.has_tests else ()
        names = [name for name in self.world.skills if name in scorable]
        names += [WHOLE] * (self.world.has_answers and bool(scorable))
        draws, tested = self.fresh(count), self.tested(count, scorable) if scorable else None
        surprises, wins = [], {name: list[bool]() for name in names}
        is_one_set = tested is None or np.array_equal(draws, tested)
        for examples in [draws] if tested is None or is_one_set else [draws, tested]:
            for chunk in in_chunks(*examples.shape):
                some = examples[chunk]
                guesses = log_probs(self.model, some, hooks)
                if examples is draws:
                    surprises.append(-np.take_along_axis(guesses, some[:, 1:, None], axis=2)[..., 0])
                for name in wins if is_one_set or examples is tested else ():
                    wins[name] += self._wins(name, some, guesses).tolist()
                yield chunk.start / len(examples)
        loss = float(np.concatenate(surprises)[self.world.scored(draws)].mean(dtype=float))
        return {
            "val_loss": loss,
            "train_loss": self.loss_on(*self._met, hooks),
            **({} if self.world.floor is None else {"floor": float(self.world.floor)}),
            **{f"{name}_accuracy": sum(won) / len(won) for name, won in wins.items() if won},
            **self.recall_score(),
            **self._own_scores(hooks, math.isfinite(loss)),
            **(
                {"reward": self._mean_mark(tested, hooks)} if self.world.reward and tested is not None else {}
            ),
            "perplexity": perplexity(loss),
            "held_out": len(draws if tested is None else tested),
        }
