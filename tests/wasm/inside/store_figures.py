"""The builder's own script, with the runs that its figures ask for taken from the library."""

from pathlib import Path

from support import library
from untaught.browser import viewer
from untaught.training.link import Opened


def already_trained(demo, link):
    run = library.trained(demo.name, link)
    return Opened(run, run.step)


viewer.open_link = already_trained
exec(Path("/tools/store_figures.py").read_text())
