"""Who may be called depends on who is speaking."""

import untaught
from untaught.basics import Metrics
from untaught.training.on_worlds import Ask

from . import game


def measure(ask: Ask) -> Metrics:
    return game.learned(game.at_calls(ask.chances(game.ROUNDS, game.PLAYERS)))


DEMO = untaught.demo(
    untaught.World(
        game.sample, floor=game.floor(), held_out=game.ROUNDS, words=game.PLAYERS, longest=game.CALLS + 1
    ),
    measure=measure,
    curves=list(game.RULES),
    unit="rounds",
    steps=500,
    batch_size=32,
    seconds=10,
)
