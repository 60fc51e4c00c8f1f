"""A calling game with no chance in it."""

import numpy as np

from untaught.training.experiment import Demo
from untaught.training.on_games import CallingExperiment
from untaught.training.recipes import Recipe
from untaught.worlds.calling import CallingGame, seats

GAME = CallingGame(seats(5), 5, np.roll(np.eye(5), 1, axis=1))  # each calls the next in the circle
# Embeddings this faint are drowned by the position signal, so the model learns by position.
RECIPE = Recipe(steps=300, batch_size=1, rate=0.002, beta1=0.5, embed_std=0.02, embed_gain=1)

DEMO = Demo("clockwork", lambda settings, _: [CallingExperiment(GAME, RECIPE, settings["seed"])], seconds=8)
