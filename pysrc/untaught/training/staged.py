"""One model, trained on several worlds in turn."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from untaught.basics import Array, identity
from untaught.nn.model import Weights
from untaught.nn.optim import Optimiser
from untaught.training.experiment import Span
from untaught.training.on_worlds import WorldExperiment
from untaught.training.settings import Settings
from untaught.training.task import Task
from untaught.worlds.prompt import Prompt

MEASUREMENTS = 10  # in each stage


class _OfTheStage:
    """An attribute of whichever stage trained these weights last."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, experiment: "StagedExperiment", owner: type) -> Any:
        return getattr(experiment.parts[experiment.stage], self.name)


class StagedExperiment(WorldExperiment):
    world: Any = _OfTheStage()
    recipe: Any = _OfTheStage()
    draws: Any = _OfTheStage()
    tests: Any = _OfTheStage()
    tests_are_barred: Any = _OfTheStage()
    is_finite: Any = _OfTheStage()
    _asked: Any = _OfTheStage()
    _quick: Any = _OfTheStage()
    _trained_on: Any = _OfTheStage()

    def __init__(self, names: Sequence[str], parts: Sequence[WorldExperiment]) -> None:
        """The parts share a vocabulary, a shape and a batch size. The first lends its untrained model."""
        first, ends = parts[0], list(accumulate(part.steps for part in parts))
        self.parts, self.model, self.seed, self.unit = parts, first.model, first.seed, first.unit
        self.own_measure, self.batch_size, self.steps = first.own_measure, first.batch_size, ends[-1]
        self.stages = tuple(map(Span, names, [0, *ends], ends))
        self.measure_every = max(min(part.steps for part in parts) // MEASUREMENTS, 1)
        self.curves = tuple(self.accuracies.values()) or ("val_loss",)
        self.fingerprint = identity([(part.fingerprint, part.recipe.changes) for part in parts])
        self.optimiser = Optimiser(
            self.model.weights,
            lambda name: max((part.optimiser.rules[name] for part in parts), key=lambda rule: rule.slots),
        )

    @property
    def chosen_recipe(self) -> dict[str, Any]:
        return {}  # the fingerprint has them

    def _stage_of(self, step: int) -> int:
        """The one that takes this step. Training on past the end continues the last."""
        return sum(span.end <= step for span in self.stages[:-1])

    @property
    def stage(self) -> int:
        return self._stage_of(self.step - 1)

    @property
    def accuracies(self) -> dict[str, str]:
        return {name: metric for part in self.parts for name, metric in part.accuracies.items()}

    @property
    def is_measured(self) -> bool:
        _, start, end = self.stages[self.stage]
        return self.step == end or (self.step - start) % max((end - start) // MEASUREMENTS, 1) == 0

    def _coming(self) -> WorldExperiment:
        """The stage that takes the next step, around these weights."""
        return self.parts[self._stage_of(self.step)].around(self.step, self.model)

    def batch(self, step: int, settings: Settings) -> tuple[Array, Array]:
        return self.parts[self._stage_of(step)].batch(step, settings)

    def task(self, settings: Settings) -> Task:
        return self._coming().task(settings)

    def lesson(self, inputs: Array, targets: Array) -> Prompt:
        return self._coming().lesson(inputs, targets)

    def update(self, grads: Weights) -> None:
        """Each stage has its own recipe, and starts with no momentum."""
        index = self._stage_of(self.step)
        part, step = self.parts[index], self.step - self.stages[index].start
        for memory in self.optimiser.memory.values() if step == 0 else ():
            memory[...] = 0
        self.optimiser.rules, self.optimiser.decay = part.optimiser.rules, part.optimiser.decay
        self.optimiser.step(self.model.weights, grads, step, part.rate_scale(step))

    def shared_steps(self, other: Any) -> int:
        if not isinstance(other, StagedExperiment) or other.seed != self.seed:
            return 0
        for span, own, theirs in zip(self.stages, self.parts, other.parts, strict=True):
            if (own.chosen, own.fingerprint, own.recipe) != (
                theirs.chosen,
                theirs.fingerprint,
                theirs.recipe,
            ):
                return span.start
        return 0
