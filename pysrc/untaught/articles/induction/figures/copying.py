"""A sequence that the model has never seen, to be said again; perhaps with a head switched off."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from untaught.basics import UntaughtError, listed
from untaught.figures.examples import Token
from untaught.probes import ablate_heads
from untaught.probes.parts import all_heads, head_name
from untaught.training.snapshot import Snapshot

from ..worlds import SECRETS

TITLE = "Give it a secret of your own"
_EXAMPLES = {"again": "q w e r t y u", "favourites": "A p , K c , F f ,"}


class Payload(TypedDict):
    example: str
    tokens: list[Token]
    heads: list[str]
    verdict: str


def view(moment: Snapshot, secret: str = "", off: Sequence[str] = ()) -> Payload:
    world, name, heads = moment.world, moment.settings["world"], all_heads(moment.model)
    words = world.words_of(secret or _EXAMPLES[name])[: world.longest // 2 - 1]
    tokens = world.vocabulary.encode(["<BOS>", *words, *words])
    tested = SECRETS[name].repeats([*words, *words])
    if not tested:
        raise UntaughtError(f"That is too short to repeat. Try something like “{_EXAMPLES[name]}”.")
    hooks = ablate_heads(head for head in heads if head_name(head) in off)
    guesses = world.vocabulary.decode(np.argmax(moment.model.run_with_hooks(tokens[:-1], hooks)[0], axis=1))
    shown = [
        Token(word=word, guess=guesses[at] if at in tested else None, right=guesses[at] == word)
        for at, word in enumerate([*words, *words])
    ]
    names = [head_name(head) for head in heads]
    without = listed([each for each in names if each in off])
    right = f"{sum(shown[at]['right'] for at in tested)} of the {len(tested)} that could be known"
    verdict = f"Without {without}, it gets {right}." if without else f"It gets {right}."
    return Payload(example=_EXAMPLES[name], tokens=shown, heads=names, verdict=verdict)
