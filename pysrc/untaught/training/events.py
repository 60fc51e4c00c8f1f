"""What someone can do to a run part-way through. With the settings, these determine it completely."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from untaught.basics import UntaughtError, quoted
from untaught.nn.model import Weights, from_matrix, to_matrix
from untaught.training.experiment import Demo

LARGEST_EDIT = 1e38


@dataclass(frozen=True)
class Change:
    """A live setting takes a new value from this step on."""

    step: int
    name: str
    value: float

    def check(self, demo: Demo, weights: Weights) -> None:
        setting = demo.setting(self.name)
        setting.parse(self.value)
        if not setting.live:
            raise UntaughtError(f"{self.name} cannot change mid-run. Start a new run with it.")


@dataclass(frozen=True)
class Edit:
    """A block of one weight matrix, rows top to bottom and columns left to right, is set or scaled."""

    step: int
    weight: str
    top: int
    bottom: int
    left: int
    right: int
    action: str  # "set" or "scale"
    value: float

    def check(self, demo: Demo, weights: Weights) -> None:
        rows, columns = matrix_shape(self.weight, weights)
        if not (0 <= self.top < self.bottom <= rows and 0 <= self.left < self.right <= columns):
            raise UntaughtError(f"That block is not inside {self.weight}, which is {rows} by {columns}.")
        if self.action not in ("set", "scale"):
            raise UntaughtError(f"An edit must be set or scale, not {quoted(self.action)}.")
        if not abs(self.value) <= LARGEST_EDIT:
            raise UntaughtError(f"An edit needs a number between -{LARGEST_EDIT:g} and {LARGEST_EDIT:g}.")

    def apply(self, weights: Weights) -> None:
        weight = weights[self.weight]
        matrix = to_matrix(self.weight, weight).copy()
        block = matrix[self.top : self.bottom, self.left : self.right]
        with np.errstate(all="ignore"):
            block[...] = self.value if self.action == "set" else block * self.value
        weight[...] = from_matrix(self.weight, matrix, weight.shape)


Event: TypeAlias = Change | Edit


def matrix_shape(name: str, weights: Weights) -> tuple[int, ...]:
    if name not in weights:
        raise UntaughtError(f"This model has no weight {quoted(name)}.")
    return to_matrix(name, weights[name]).shape


def write_event(event: Event) -> str:
    """The fields, joined by colons. Links and run files both use this form."""
    return ":".join(str(field).replace("e+", "e") for field in vars(event).values())


def read_event(text: str) -> Event:
    try:
        match text.split(":"):
            case [step, name, value] if int(step) >= 0:
                return Change(int(step), name, float(value))
            case [step, weight, top, bottom, left, right, action, value] if int(step) >= 0:
                return Edit(
                    int(step), weight, int(top), int(bottom), int(left), int(right), action, float(value)
                )
    except ValueError:
        pass
    raise UntaughtError(f"{quoted(text)} is neither a change of setting nor an edit.")
