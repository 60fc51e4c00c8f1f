"""The Python that repeats a run."""

from typing import TypedDict

from untaught.training.exports import script
from untaught.training.snapshot import Snapshot

TITLE = "The Python"


class Payload(TypedDict):
    script: str


def view(moment: Snapshot) -> Payload:
    return Payload(script=script(moment.run))
