"""The dice game as a handful of formulas. The article prints this function and runs it."""

import numpy as np

NAMES = ["Pietro", "Paolo", "1", "2", "3", "4", "5", "6", "7", "8"]


def rebuild_corpus(stream: np.random.Generator, rounds: int) -> str:
    rolls = (9 * stream.random((rounds, 11))).astype(int)  # nine-sided dice
    lines = []
    for dice in rolls.tolist():
        calls = [(0, 1)]  # Pietro calls Paolo
        for roll in dice:
            caller = calls[-1][1]  # whoever was just named
            callee = roll + (roll >= caller)  # the rule
            calls.append((caller, callee))
        said = [f"{NAMES[a]} chiama {NAMES[b]}" for a, b in calls]
        lines.append(f"<BOS> {' <SEP> '.join(said)} <EOS>\n")
    return "".join(lines)
