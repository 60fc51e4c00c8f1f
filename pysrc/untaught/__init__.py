"""Small Transformers that train from noise on worlds whose rules are known."""

from untaught.basics import UntaughtError
from untaught.nn.export import to_transformer_lens
from untaught.plotting import heatmap, plot
from untaught.training.authored import demo
from untaught.training.run import Run, load, train
from untaught.training.settings import Setting
from untaught.worlds.calling import CallingGame
from untaught.worlds.grammar import Grammar
from untaught.worlds.own import World

__all__ = [
    "CallingGame",
    "Grammar",
    "Run",
    "Setting",
    "UntaughtError",
    "World",
    "demo",
    "heatmap",
    "load",
    "plot",
    "to_transformer_lens",
    "train",
]
