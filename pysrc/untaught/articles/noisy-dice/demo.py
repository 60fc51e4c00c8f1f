"""Dice, with players who sometimes break the rule."""

from untaught.training.experiment import Demo
from untaught.training.on_games import CallingExperiment
from untaught.training.recipes import MUON
from untaught.training.settings import Setting
from untaught.worlds.calling import anyone_but_yourself

DEMO = Demo(
    "noisy-dice",
    lambda settings, _: [CallingExperiment(anyone_but_yourself(settings["noise"]), MUON, settings["seed"])],
    (Setting("noise", "Noise", 0.03, 0, 0.5, step=0.01, percent=True),),
    seconds=8,
)
