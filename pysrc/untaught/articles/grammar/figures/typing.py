"""The reader's own sentence gets the verdict of the picture above it, which reads only as far as the verb."""

from untaught.figures.typing import TITLE, TRAINED, Payload
from untaught.training.moment import Moment

from . import sentence

__all__ = ["TITLE", "TRAINED", "Payload", "view"]


def view(moment: Moment, text: str = "") -> Payload:
    return Payload(verdict=text and sentence.view(moment, text)["verdict"])
