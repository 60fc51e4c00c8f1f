"""A calling game in which each player has a character. A round lists who had each turn."""

import math
from typing import NamedTuple

import numpy as np

from untaught.basics import Array

PLAYERS = ("Ada", "Bo", "Cy", "Dee", "Eli", "Flo", "Gus", "Hal", "Ivy", "Jo")
FREE, TEAM, BACK, NEVER = CHARACTERS = ("free", "team", "call back", "never call back")
CHARACTER_OF = (BACK, TEAM, FREE, NEVER, FREE, BACK, NEVER, TEAM, NEVER, FREE)
TEAMS = {1: (2, 5, 8), 7: (0, 4, 6)}
CALLS, COUNT = 10, len(PLAYERS)
NOBODY = COUNT  # called the first speaker
OPENERS = [seat for seat, character in enumerate(CHARACTER_OF) if character == FREE]


def _allowed(caller: int, speaker: int) -> Array:
    seats, character = np.arange(COUNT), CHARACTER_OF[speaker]
    if character == TEAM:
        return np.isin(seats, TEAMS[speaker])
    if character == BACK and caller != NOBODY:
        return seats == caller
    return (seats != speaker) & ((seats != caller) | (character != NEVER))


ALLOWED = np.array([[_allowed(caller, speaker) for speaker in range(COUNT)] for caller in range(COUNT + 1)])
_CHOICES = [[np.flatnonzero(own).tolist() for own in row] for row in ALLOWED]


def sample(rng: np.random.Generator) -> list[str]:
    first, *luck = rng.random(CALLS + 1).tolist()
    seats = [NOBODY, OPENERS[int(first * len(OPENERS))]]
    for roll in luck:
        choices = _CHOICES[seats[-2]][seats[-1]]
        seats.append(choices[int(roll * len(choices))])
    return [PLAYERS[seat] for seat in seats[1:]]


def floor() -> float:
    """Follow the chance of each caller and speaker through a round, adding up the surprise at each call."""
    chances, total, counts = np.zeros((COUNT + 1, COUNT)), math.log(len(OPENERS)), ALLOWED.sum(axis=2)
    chances[NOBODY, OPENERS] = 1 / len(OPENERS)
    for _ in range(CALLS):
        total += float((chances * np.log(counts)).sum())
        chances = np.vstack([((chances / counts)[..., None] * ALLOWED).sum(axis=0), np.zeros(COUNT)])
    return total / (CALLS + 2)  # the first speaker and the end are guessed too


class Narrowing(NamedTuple):
    """It narrows a speaker's choice from so many names to so many."""

    character: str
    before: int
    after: int

    @property
    def worth(self) -> float:
        return math.log(self.before / self.after)


RULES = {
    "call_back": Narrowing(BACK, COUNT - 1, 1),
    "team": Narrowing(TEAM, COUNT - 1, 3),
    "never_back": Narrowing(NEVER, COUNT - 1, COUNT - 2),
    "not_yourself": Narrowing(FREE, COUNT, COUNT - 1),
}
_RNG = np.random.default_rng(1)
ROUNDS = [sample(_RNG) for _ in range(100)]  # for measuring and for showing
_SEATS = np.array([[PLAYERS.index(name) for name in each] for each in ROUNDS])
# For every call but a round's first: who called the speaker, and who is speaking.
CALLERS, SPEAKERS = _SEATS[:, :-2], _SEATS[:, 1:-1]
CHARACTER_SPEAKING = np.array(CHARACTER_OF)[SPEAKERS]


def at_calls(chances: Array) -> Array:
    """From a model's chances before each word of `ROUNDS`, for each player, to those at these calls."""
    names = chances[:, 2 : CALLS + 1]
    return names / names.sum(axis=2, keepdims=True)


def learned(guesses: Array) -> dict[str, float]:
    """For each rule, the share of its worth that these guesses earn."""
    kept, own = (
        (guesses * ALLOWED[CALLERS, SPEAKERS]).sum(axis=2),
        np.take_along_axis(guesses, SPEAKERS[..., None], 2)[..., 0],
    )
    shares = {}
    for name, rule in RULES.items():
        among = kept if rule.before == COUNT else kept / np.maximum(1 - own, 1e-9)
        saved = np.log(np.maximum(among, 1e-9))[rule.character == CHARACTER_SPEAKING].mean() + rule.worth
        shares[name] = max(float(saved) / rule.worth, 0)
    return shares
