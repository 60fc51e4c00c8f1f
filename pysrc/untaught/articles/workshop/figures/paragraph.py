"""A paragraph of running text, with the same luck at every moment, so that it is seen to grow."""

from itertools import groupby
from typing import TypedDict

from untaught.basics import Work, percent
from untaught.training.moment import Moment
from untaught.training.on_running_text import PARAGRAPH, RunningExperiment
from untaught.worlds.running import COPY

TITLE = "What it writes"


class Payload(TypedDict):
    start: str
    stretches: list[tuple[str, bool]]  # each with whether it is copied
    note: str


def view(moment: Moment, text: str = "", luck: int = 0, temperature: float = 0.8) -> Work[Payload]:
    if not isinstance(moment.experiment, RunningExperiment):
        return Payload(start="", stretches=[], note="")
    world, tokens = moment.world, []
    for token in moment.experiment.writing(text, temperature, luck):
        tokens.append(token)
        yield len(tokens) / PARAGRAPH
    copied = world.is_copied(tokens)
    runs = groupby(zip(tokens, copied.tolist(), strict=True), lambda each: each[1])
    share = f"The marked {percent(copied.mean())} is" if copied.any() else "None of this is"
    return Payload(
        start=text,
        stretches=[(world.spell(token for token, _ in run), is_copied) for is_copied, run in runs],
        note=f"{share} copied from your text, counting stretches of {COPY} letters or more.",
    )
