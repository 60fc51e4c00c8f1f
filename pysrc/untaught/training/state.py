"""Everything about a run that changes as it trains, and the step that changes it."""

import math
import zlib
from dataclasses import dataclass, field

import numpy as np

from untaught.basics import Array, Metrics
from untaught.nn import ops
from untaught.nn.model import Weights
from untaught.training.events import Event
from untaught.training.experiment import Experiment
from untaught.training.settings import Settings


@dataclass
class State:
    weights: Weights
    memory: Weights  # the optimiser's
    step: int = 0
    events: list[Event] = field(default_factory=list)
    history: list[Metrics] = field(default_factory=list)
    gradient_norms: list[float] = field(default_factory=list)  # one a step

    def fill(self, weights: Weights, memory: Weights) -> None:
        """The model and the optimiser share these arrays, so they are filled in place."""
        for name in self.weights:
            self.weights[name][...] = weights[name]
            self.memory[name][...] = memory[name]


class NotFiniteError(ArithmeticError):
    """Its one argument names the quantity."""


def take_step(experiment: Experiment, step: int, settings: Settings) -> float:
    """One step of gradient descent, in place. Returns the gradient's norm."""
    with np.errstate(all="ignore"):
        loss, grads = experiment.model.gradients(*experiment.batch(step, settings))
        norm = math.sqrt(sum(ops.sum_squares(grad) for grad in grads.values()))
        if not math.isfinite(loss + norm):
            raise NotFiniteError("gradient" if math.isfinite(loss) else "training loss")
        experiment.optimiser.step(experiment.model.weights, grads, step, experiment.rate_scale(step))
    return norm


def is_finite(x: Array) -> bool:
    return bool(np.count_nonzero(np.isfinite(x)) == x.size)  # on small arrays, much quicker than `all`


def all_finite(weights: Weights) -> bool:
    return all(map(is_finite, weights.values()))


def checksums(weights: Weights) -> dict[str, int]:
    return {name: zlib.crc32(np.ascontiguousarray(weight).data) for name, weight in weights.items()}


def identity(*parts: object) -> str:
    """A short name that is the same for the same things."""
    text = repr(parts).encode()
    return f"{zlib.crc32(text):08x}{zlib.adler32(text):08x}"
