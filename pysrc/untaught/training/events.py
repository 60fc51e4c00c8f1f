"""What someone can do to a run part-way through. With the settings, these determine it completely."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias, cast

import numpy as np

from untaught.basics import UntaughtError, quoted
from untaught.nn.model import Model, Weights, copied, from_matrix, to_matrix, with_weights
from untaught.nn.rewiring import redirect
from untaught.nn.transformer import Transformer
from untaught.training.experiment import Demo
from untaught.training.settings import Settings

LARGEST_EDIT = 1e38
NOBODY = -1


def _joined(*fields: object) -> str:
    """Links and run files both use this form."""
    return ":".join(str(each).replace("e+", "e") for each in fields)


@dataclass(frozen=True)
class Change:
    """A live setting takes a new value from this step on."""

    step: int
    name: str
    value: float

    def check(self, demo: Demo, model: Model) -> None:
        setting = demo.setting(self.name)
        setting.parse(self.value)
        if not setting.live:
            raise UntaughtError(f"{self.name} cannot change mid-run. Start a new run with it.")

    def __str__(self) -> str:
        return _joined(self.step, self.name, self.value)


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

    def check(self, demo: Demo, model: Model) -> None:
        rows, columns = matrix_shape(self.weight, model.weights)
        if not (0 <= self.top < self.bottom <= rows and 0 <= self.left < self.right <= columns):
            raise UntaughtError(f"That block is not inside {self.weight}, which is {rows} by {columns}.")
        if self.action not in ("set", "scale"):
            raise UntaughtError(f"An edit must be set or scale, not {quoted(self.action)}.")
        if not abs(self.value) <= LARGEST_EDIT:
            raise UntaughtError(f"An edit needs a number between -{LARGEST_EDIT:g} and {LARGEST_EDIT:g}.")

    def apply(self, model: Model) -> None:
        weight = model.weights[self.weight]
        matrix = to_matrix(self.weight, weight).copy()
        block = matrix[self.top : self.bottom, self.left : self.right]
        with np.errstate(all="ignore"):
            block[...] = self.value if self.action == "set" else block * self.value
        weight[...] = from_matrix(self.weight, matrix, weight.shape)

    def __str__(self) -> str:
        return _joined(*vars(self).values())


@dataclass(frozen=True)
class Rewrite:
    """Some heads now push token `targets[a]` down, or up if `a` is in `favoured`, where they pushed `a`."""

    step: int
    heads: tuple[tuple[int, int], ...]
    targets: tuple[int, ...]
    favoured: tuple[int, ...] = ()

    def check(self, demo: Demo, model: Model) -> None:
        cfg, count = model.cfg, len(self.targets)
        if not isinstance(model, Transformer) or not 1 < count < cfg.d_vocab or cfg.d_vocab >= cfg.d_model:
            raise UntaughtError("A rewrite needs a Transformer that is wider than its vocabulary is long.")
        if not all(0 <= layer < cfg.n_layers and 0 <= head < cfg.n_heads for layer, head in self.heads):
            raise UntaughtError("That rewrite names a head that this model does not have.")
        if not all(NOBODY <= each < count for each in (*self.targets, *self.favoured)):
            raise UntaughtError(f"A rewrite’s players are numbered 0 to {count - 1}.")

    def apply(self, model: Model) -> None:
        instead = np.zeros((len(self.targets), len(self.targets)))
        for source, target in enumerate(self.targets):
            if target != NOBODY:
                instead[source, target] = -1 if source in self.favoured else 1
        with np.errstate(all="ignore"):
            redirect(cast(Transformer, model), self.heads, instead)

    def tried_on(self, model: Transformer) -> Transformer:
        """A rewritten copy."""
        twin = with_weights(model, copied(model.weights))
        self.apply(twin)
        return twin

    def __str__(self) -> str:
        heads = "".join(f"L{layer}H{head}" for layer, head in self.heads)
        numbers = (".".join(map(str, each)) for each in (self.targets, self.favoured))
        return _joined(self.step, "rewrite", heads, *numbers)


@dataclass(frozen=True)
class Overwrite:
    """Weights that were changed directly, in Python. No link can hold them, but a run file does."""

    step: int
    weights: Weights = field(compare=False)

    def check(self, demo: Demo, model: Model) -> None:
        if not self.weights:
            raise UntaughtError("Weights that were set by hand travel only in a run file.")

    def apply(self, model: Model) -> None:
        for name, weight in self.weights.items():
            model.weights[name][...] = weight

    def __str__(self) -> str:
        return _joined(self.step, "overwrite")


WeightEvent: TypeAlias = Edit | Rewrite | Overwrite
Event: TypeAlias = Change | WeightEvent


def edits(events: list[Event], step: int | None = None) -> list[WeightEvent]:
    """The events that change weights: all of them, or those of one step."""
    return [event for event in events if not isinstance(event, Change) and step in (None, event.step)]


def before_edits(events: list[Event], step: int) -> list[Event]:
    """All up to a step, but for the edits made there."""
    return [each for each in events if each.step < step or (each.step == step and isinstance(each, Change))]


def changes(events: list[Event]) -> list[Change]:
    return [event for event in events if isinstance(event, Change)]


def settings_at(step: int, settings: Settings, moves: Iterable[Change]) -> Settings:
    return settings | {move.name: move.value for move in moves if move.step <= step}


def matrix_shape(name: str, weights: Weights) -> tuple[int, ...]:
    if name not in weights:
        raise UntaughtError(f"This model has no weight {quoted(name)}.")
    return to_matrix(name, weights[name]).shape


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(int(each) for each in text.split(".") if each)


def read_event(text: str) -> Event:
    """The opposite of `str(event)`."""
    try:
        first, *fields = text.split(":")
        step = int(first)
        match fields if step >= 0 else []:
            case ["overwrite"]:
                return Overwrite(step, {})
            case [name, value]:
                return Change(step, name, float(value))
            case ["rewrite", names, targets, favoured] if re.fullmatch(r"(L\dH\d\d?){1,32}", names):
                heads = tuple((int(layer), int(head)) for layer, head in re.findall(r"L(\d)H(\d+)", names))
                return Rewrite(step, heads, _numbers(targets), _numbers(favoured))
            case [weight, top, bottom, left, right, action, value]:
                return Edit(step, weight, int(top), int(bottom), int(left), int(right), action, float(value))
    except ValueError:
        pass
    raise UntaughtError(f"{quoted(text)} is neither a change of setting nor an edit.")
