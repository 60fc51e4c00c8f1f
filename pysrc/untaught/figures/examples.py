"""Some examples that the model has not trained on, if there are any, with its guesses where they count."""

from typing import TypedDict

import numpy as np

from untaught.figures.kit.pointing import language, words_of
from untaught.training.moment import Moment

TITLE = "Examples, and its guesses"
SHOWN = 4


class Token(TypedDict):
    word: str
    guess: str | None  # the model's, where this token is a test
    right: bool


class Payload(TypedDict):
    examples: list[list[Token]]
    verdict: str


def view(moment: Moment, draw: int = 0) -> Payload:
    experiment, world = language(moment), moment.world
    pool = experiment.tested(SHOWN * (draw + 1))
    examples = pool[(SHOWN * draw + np.arange(min(SHOWN, len(pool)))) % len(pool)]
    logits = moment.model(examples[:, :-1])
    shown = [
        [Token(word=word, guess=None, right=True) for word in words_of(moment, world.unpadded(example)[1:])]
        for example in examples
    ]
    for name in experiment.skills:
        skill = world.skill(name, examples)
        if not skill:
            continue
        asked = skill.asked(logits)
        guesses = words_of(moment, np.where(skill.right | skill.wrong, asked, -np.inf).argmax(axis=1))
        for row, position, guess, won in zip(
            skill.rows, skill.positions, guesses, skill.wins(asked), strict=True
        ):
            shown[row][position].update({"guess": guess, "right": bool(won)})
    shown = [[token for token in example if token["word"] != "<EOS>" or token["guess"]] for example in shown]
    tests = [token["right"] for example in shown for token in example if token["guess"]]
    by_heart = "" if experiment.are_tests_new else ", in examples that it may know by heart"
    return Payload(
        examples=shown, verdict=f"It gets {sum(tests)} of these {len(tests)} guesses right{by_heart}."
    )
