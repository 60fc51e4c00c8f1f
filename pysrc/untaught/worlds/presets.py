"""Worlds to start from in the workshop. Each is text, in a form that a reader could have supplied."""

from collections.abc import Callable
from itertools import product

import numpy as np

from untaught.worlds.calling import CallingGame, dice

_SIX = ("Ada", "Bo", "Cy", "Dee", "Eli", "Flo")


def two_teams() -> CallingGame:
    """Call anyone on the other team."""
    team = np.arange(6) // 3
    return CallingGame(_SIX, 8, team[:, None] != team)


def neighbours() -> CallingGame:
    """Call the player on your left or on your right."""
    return CallingGame(_SIX, 8, np.roll(np.eye(6), 1, axis=1) + np.roll(np.eye(6), -1, axis=1))


def favourite() -> CallingGame:
    """Call anyone else, but Ada four times as often as the others."""
    return CallingGame(_SIX, 8, (1 - np.eye(6)) * [4, 1, 1, 1, 1, 1])


def anyone_else() -> CallingGame:
    """The dice game, with odds of 1 and 0 as the brush paints them."""
    game = dice()
    return CallingGame(game.players, game.calls, game.allowed)


def animal_sentences() -> str:
    """Each animal has its own food and its own cry, which come well after its name."""
    habits = [
        ("cat", "fish", "purrs"),
        ("dog", "bones", "barks"),
        ("cow", "grass", "moos"),
        ("owl", "mice", "hoots"),
        ("hen", "corn", "clucks"),
    ]
    moods = ("sleepy", "hungry", "little", "old", "noisy")
    places = ("in the barn", "by the river", "on the hill", "under the tree")
    times = ("at dawn", "at night", "on sundays")
    return "".join(
        f"The {mood} {animal} {place} eats {food} {time} and then it {cry}.\n"
        for (animal, food, cry), mood, place, time in product(habits, moods, places, times)
    )


def agreement_pairs() -> str:
    nouns, lines = ("pilot", "farmer", "singer", "doctor", "painter", "teacher"), ["good,bad,group"]
    for first, second, link, verb in product(nouns, nouns, ("near", "behind"), ("smile", "swim", "wait")):
        for plural, other_plural in product((0, 1), repeat=2) if first != second else ():
            start = f"the {first}{'s' * plural} {link} the {second}{'s' * other_plural}"
            group = "ordinary" if plural == other_plural else "trap"
            lines.append(f"{start} {verb}{'s' * (1 - plural)},{start} {verb}{'s' * plural},{group}")
    return "\n".join(lines) + "\n"


PRESETS: dict[str, Callable[[], str]] = {
    "teams": lambda: two_teams().to_json(),
    "neighbours": lambda: neighbours().to_json(),
    "favourite": lambda: favourite().to_json(),
    "dice": lambda: anyone_else().to_json(),
    "animals": animal_sentences,
    "pairs": agreement_pairs,
}
