"""What the model writes after a prompt: its first so many tokens."""

import copy
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypedDict

from untaught.basics import Work
from untaught.figures.kit.specimen import Alone
from untaught.nn.writing import Writer
from untaught.streams import stream

from ..reading import PROMPT, hooks_for, tokens_of

TITLE = "Guess, pick, add, and guess again"


class Payload(TypedDict):
    text: str
    written: str
    count: int
    ended: bool
    note: str


@lru_cache(maxsize=1)
def _writer(specimen: Alone, text: str, off: tuple[str, ...], temperature: float, seed: int) -> Writer:
    """Kept, so that asking for one more token costs only that one."""
    model: Any = copy.copy(specimen.model)
    model.standing_hooks = hooks_for(model, off)
    return Writer(model, tokens_of(model, text), stream(seed, "display"), temperature)


def view(
    specimen: Alone,
    text: str = PROMPT,
    off: Sequence[str] = (),
    temperature: float = 0.8,
    seed: int = 0,
    count: int = 30,
) -> Work[Payload]:
    writer = _writer(specimen, text, tuple(off), temperature, seed)
    model: Any = specimen.model
    start, end = len(tokens_of(model, text)), model.vocabulary.end
    if end not in writer.tokens[start:]:
        for _ in writer.writing(min(start + count, model.cfg.n_ctx + 1), end):
            if len(writer.tokens) < start + count:
                yield (len(writer.tokens) - start) / count
    written = writer.tokens[start : start + count]
    ended = written[-1:] == [end] or start + len(written) > model.cfg.n_ctx
    why = (
        "It picked the token that ends a text."
        if written[-1:] == [end]
        else "That is as much as it can read here."
    )
    return Payload(
        text=text,
        written=model.vocabulary.text(token for token in written if token != end),
        count=len(written),
        ended=ended,
        note=why if ended else "",
    )
