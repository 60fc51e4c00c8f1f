"""Figures that suit many worlds. An article's own are in its folder, under `figures/`.

A figure is up to three files of one name. NAME.py has a `TITLE`, a `Payload` and a `view`, which turns a
snapshot and the reader's choices into that payload, at once or as sliced `Work`. NAME.js draws the payload,
and NAME.html lays the figure out.
"""

from importlib import import_module
from types import ModuleType

from untaught import folders


def find_figure(address: str) -> ModuleType:
    """ "NAME" for one of these, or "ARTICLE/NAME"."""
    article, _, name = address.rpartition("/")
    return folders.load(article, f"figures.{name}") if article else import_module(f"{__name__}.{name}")
