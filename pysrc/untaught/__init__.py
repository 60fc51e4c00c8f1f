"""Small Transformers that train from noise on worlds whose rules are known."""

from untaught.basics import UntaughtError
from untaught.plotting import plot
from untaught.training.run import Run, load, train
from untaught.worlds.calling import CallingGame

__all__ = ["CallingGame", "Run", "UntaughtError", "load", "plot", "train"]
