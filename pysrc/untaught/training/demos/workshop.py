"""The reader's own game, sentences or minimal pairs."""

from dataclasses import replace

from untaught.training.experiment import Demo, Experiment
from untaught.training.language import CallingExperiment, TextExperiment
from untaught.training.recipes import MUON
from untaught.training.settings import Setting, Settings
from untaught.worlds.calling import CallingGame
from untaught.worlds.presets import two_teams
from untaught.worlds.reading import read_world

SENTENCES_A_STEP = 16


def build(settings: Settings, data: str) -> Experiment:
    world = read_world(data) if data else two_teams()
    recipe = replace(MUON, **{name: value for name, value in settings.items() if name != "seed"})
    if isinstance(world, CallingGame):
        return CallingExperiment(world, recipe, settings["seed"])
    return TextExperiment(world, replace(recipe, batch_size=SENTENCES_A_STEP), settings["seed"])


DEMO = Demo(
    "workshop",
    build,
    (
        Setting("layers", "Layers", 2, 1, 4),
        Setting("heads", "Heads", 4, choices=(1, 2, 4, 8)),
        Setting("width", "Width", 64, choices=(16, 32, 64, 96, 128)),
        Setting("rate", "Learning rate", 0.001, choices=(0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03)),
        Setting("steps", "Steps", 400, 50, 3000, step=50),
    ),
    seconds=6,
    laps=3,
    takes_data=True,
)
