"""What an article's `claims.py` is made of: `TRIALS` by name, and `CLAIMS` by section."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from untaught.basics import Json

PERCENT, COUNT, NATS, SMALL, YES = ".1%", ",.0f", ".4f", ".1e", "yes"
UNPUBLISHED = "not published"


class Trial(NamedTuple):
    """It trains from one seed and returns what it observed. Several claims may read one trial."""

    observe: Callable[[int], Json]
    seeds: int


@dataclass(frozen=True)
class Claim:
    """What was published, and the range in which a run counts as bearing it out."""

    key: str  # how an article quotes it
    text: str
    published: str
    trial: str
    observation: str
    style: str = YES
    low: float = -math.inf
    high: float = math.inf

    def holds(self, value: float | None) -> bool:
        return value is not None and (bool(value) if self.style == YES else self.low <= value <= self.high)
