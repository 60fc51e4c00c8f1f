"""Everything about a run that changes as it trains."""

import copy
from dataclasses import dataclass, field

from untaught.basics import Metrics
from untaught.nn.model import Weights
from untaught.training.events import Event


@dataclass
class State:
    weights: Weights
    memory: Weights  # the optimiser's
    step: int = 0
    events: list[Event] = field(default_factory=list)
    history: list[Metrics] = field(default_factory=list)
    gradient_norms: list[float] = field(default_factory=list)  # one a step
    past_weights: list[Weights] = field(default_factory=list)  # one for each record in the history, or none

    def copy(self) -> "State":
        return State(
            copy.deepcopy(self.weights),
            copy.deepcopy(self.memory),
            self.step,
            list(self.events),
            list(self.history),
            list(self.gradient_norms),
            list(self.past_weights),
        )

    def become(self, other: "State") -> None:
        """Take on another state. The model and optimiser share these arrays, so they are filled in place."""
        for name in self.weights:
            self.weights[name][...] = other.weights[name]
            self.memory[name][...] = other.memory[name]
        self.step = other.step
        self.events, self.history = list(other.events), list(other.history)
        self.gradient_norms, self.past_weights = list(other.gradient_norms), list(other.past_weights)
