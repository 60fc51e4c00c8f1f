"""Figures that suit many worlds. An article's own are in its folder, under `figures/`.

A figure is up to three files of one name: NAME.py works out its data, NAME.js draws that, and NAME.html lays
it out. NAME.py is a `Figure` or a `ManyRuns`.
"""

from collections.abc import Generator
from importlib import import_module
from types import ModuleType
from typing import Any, Protocol, runtime_checkable

from untaught import folders
from untaught.basics import Json, Result, Work
from untaught.training.settings import Settings


@runtime_checkable
class Figure(Protocol):
    def view(self, subject: Any, /, **args: Any) -> Json | Work[Json]:
        """Its data and its sentence, from a `Moment` or just a `Specimen`, and the reader's choices."""


@runtime_checkable
class ManyRuns(Protocol):
    """A figure of many runs of its own, which any worker can train."""

    def tasks(self, settings: Settings) -> list[Json]: ...
    def work(self, task: Json) -> Work[Any]: ...
    def gather(self, results: list[Any]) -> Json: ...


def find_figure(address: str) -> ModuleType:
    """ "NAME" for one of these, or "ARTICLE/NAME"."""
    article, _, name = address.rpartition("/")
    return folders.load(article, f"figures.{name}") if article else import_module(f"{__name__}.{name}")


def as_work(result: Result | Work[Result]) -> Work[Result]:
    """A figure's functions answer at once or, if they are long, yield their progress first."""
    return (yield from result) if isinstance(result, Generator) else result
