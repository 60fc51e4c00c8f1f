"""Examples of the model's own making, each with what the world has to say about it."""

from typing import TypedDict

from untaught.figures.kit.pointing import language
from untaught.training.moment import Moment

TITLE = "What it makes up"
MOST_TOKENS = 160  # in all, so that long examples do not hold training up


class Invention(TypedDict):
    text: str
    remark: str
    good: bool | None


class Payload(TypedDict):
    inventions: list[Invention]


def view(moment: Moment, text: str = "", batch: int = 0, temperature: float = 1, count: int = 6) -> Payload:
    world, found, written = language(moment).world, [], 0
    for index in range(count):
        if written > MOST_TOKENS:
            break
        luck = count * batch + index
        tokens = language(moment).invent(language(moment).opening(text, luck), temperature, luck)
        written += len(tokens)
        remark, good = language(moment).remark(tokens) or ("", None)
        found.append(Invention(text=world.spell(tokens), remark=remark, good=good))
    return Payload(inventions=found)
