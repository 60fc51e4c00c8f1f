"""What a demo has to supply: its settings, and from them a world, a model and a way to measure it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from untaught.basics import Array, Metrics, UntaughtError, quoted
from untaught.nn.model import Model
from untaught.nn.optim import Optimiser
from untaught.training.settings import SEED, Setting, Settings

Purpose = Literal["weights", "training", "evaluation", "display", "search", "confirmation"]


def stream(seed: int, purpose: Purpose, index: int = 0) -> np.random.Generator:
    """Random numbers for one purpose, so that looking at a run can never change it."""
    return np.random.default_rng([get_args(Purpose).index(purpose), index, seed])


class Experiment(ABC):
    world: Any
    model: Model
    optimiser: Optimiser
    steps: int  # the length of a run; training on repeats it in laps
    batch_size: int
    measure_every: int
    unit: str  # what one example is called, in the plural
    curves: tuple[str, ...]  # the metrics that tell the story
    keeps_past_weights = False

    @abstractmethod
    def batch(self, step: int, settings: Settings) -> tuple[Array, Array]:
        """Inputs and targets. They depend on nothing but the arguments."""

    @abstractmethod
    def measure(self, thorough: bool) -> Metrics:
        """Score the model on held-out examples: all of them at the end of a lap, otherwise a quick sample."""

    def rate_scale(self, step: int) -> float:
        return 1.0

    def milestones(self, history: list[Metrics]) -> dict[str, float | None]:
        return {}


@dataclass(frozen=True)
class Demo:
    name: str
    build: Callable[[Settings, str], Experiment]  # from the settings and the reader's data
    own_settings: tuple[Setting, ...] = ()
    seconds: float = 10  # how long the page takes over a run at normal speed
    laps: int = 5  # how far the page, or a link, may train
    takes_data: bool = False

    @property
    def settings(self) -> tuple[Setting, ...]:
        return (SEED, *self.own_settings)

    def setting(self, name: str) -> Setting:
        for setting in self.settings:
            if setting.name == name:
                return setting
        known = ", ".join(setting.name for setting in self.settings)
        raise UntaughtError(f"{self.name} has no setting {quoted(name)}. It has: {known}.")

    def complete(self, given: Settings) -> Settings:
        """Every setting: those given, checked, and the defaults for the rest."""
        defaults = {setting.name: setting.default for setting in self.settings}
        return defaults | {name: self.setting(name).parse(value) for name, value in given.items()}
