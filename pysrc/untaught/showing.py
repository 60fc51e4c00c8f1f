"""Runs and models can be shown in a notebook, without knowing how."""

from collections.abc import Callable
from typing import Any, ClassVar

from untaught.basics import Json


class Showable:
    as_widget: ClassVar[Callable[[Any, str | None, Json], Any]]  # the package's top level supplies this

    def figure(self, name: str, /, **args: Any) -> Any:
        """One of the site's figures, as a notebook widget."""
        return Showable.as_widget(self, name, args)
