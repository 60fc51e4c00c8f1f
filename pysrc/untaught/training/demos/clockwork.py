"""A calling game with no chance in it."""

from untaught.training.experiment import Demo
from untaught.training.language import CallingExperiment
from untaught.training.recipes import CLOCKWORK
from untaught.worlds.calling import clockwork

DEMO = Demo(
    "clockwork", lambda settings, _: CallingExperiment(clockwork(), CLOCKWORK, settings["seed"]), seconds=8
)
