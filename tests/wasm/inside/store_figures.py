"""The builder's own script, with the runs that its figures ask for taken from the library."""

from pathlib import Path

from support import library
from untaught.browser import training_session as session
from untaught.training.link import Opened


def already_trained(demo, link):
    run = library.trained(demo.name, link)
    return Opened(run, run.step)


opened_afresh = session.open_link
session.TrainingSession.open = lambda self, link: self._use(opened_afresh(self.demo, link).run)
session.open_link = already_trained
exec(Path("/tools/store_figures.py").read_text())
