"""Each claim, what was published about it, and the range in which a run counts as bearing it out."""

import math
from dataclasses import dataclass

from untaught.ledger.trials import NOISES
from untaught.worlds.calling import dice

PERCENT, COUNT, NATS, SMALL, YES = ".1%", ",.0f", ".4f", ".1e", "yes"
UNPUBLISHED = "not published"


@dataclass(frozen=True)
class Claim:
    key: str  # how an article quotes it
    text: str
    published: str
    trial: str
    observation: str
    style: str = YES
    low: float = -math.inf
    high: float = math.inf

    def holds(self, value: float | None) -> bool:
        return value is not None and (bool(value) if self.style == YES else self.low <= value <= self.high)


# One row a claim reads better than one argument a line.
# fmt: off
_AGREEMENT = [
    Claim("start", "Attention per word at the start", "12 to 13%",
          "agreement", "first_attention", PERCENT, 0.115, 0.135),
    Claim("plateau", "Sentences on the plateau", "640 to 1,280",
          "agreement", "plateau_end", COUNT, 640, 1280),
    Claim("transition", "Sentences in the transition", "320 to 960",
          "agreement", "transition", COUNT, 320, 960),
    Claim("click", "The click, one head", "1,600 to 2,400", "agreement", "click", COUNT, 1600, 2400),
    Claim("click_four", "The click, four heads", "800 to 1,600", "four heads", "click", COUNT, 800, 1600),
    Claim("learns", "Trap rate 50%: the lower accuracy", "100%", "agreement", "both", PERCENT, 1),
    Claim("few_traps", "Trap rate 15%: the lower accuracy", "100%", "few traps", "both", PERCENT, 1),
    Claim("subject", "Attention on the subject at the end", "above 99%",
          "agreement", "subject_attention", PERCENT, 0.99),
    Claim("subject_four", "The same, four heads", "lower",
          "four heads", "subject_attention", PERCENT, high=0.95),
    Claim("no_traps_ordinary", "Trap rate 0%: ordinary accuracy", "100%",
          "no traps", "ordinary_accuracy", PERCENT, 1),
    Claim("no_traps", "Trap rate 0%: trap accuracy", "52 to 67%",
          "no traps", "trap_accuracy", PERCENT, 0.52, 0.67),
    Claim("inverts", "Trap rate 100%: learns the opposite of the near noun", UNPUBLISHED,
          "all traps", "inverts"),
    Claim("fronted", "Finds the subject, not a position: accuracy on fronted traps", "claimed",
          "agreement", "fronted_traps", PERCENT, 0.95),
    Claim("fronted_one", "Trained 25% fronted, one head: the lowest of four accuracies", UNPUBLISHED,
          "fronted", "every_order", PERCENT, 0.95),
    Claim("fronted_four", "The same, four heads", UNPUBLISHED,
          "fronted, four heads", "every_order", PERCENT, 0.95),
    Claim("arcs_tell", "Values carry position: the heaviest arc is on the deciding noun", UNPUBLISHED,
          "values", "arcs_tell", PERCENT, 0.95),
    Claim("gradients", "Relative error of gradients against finite differences", "under 1e-6",
          "gradients", "error", SMALL, high=1e-6),
    Claim("long", "3,000 steps stay finite: error in the sum of an attention row", "sums to 1",
          "long", "row_error", SMALL, high=1e-5),
]

_CLOCKWORK = [
    Claim("clockwork_loss", "Loss", "0.0012", "clockwork", "val_loss", NATS, high=0.002),
    Claim("grows", "Paolo’s logit grows with each write", "0.08 to 8.15", "clockwork", "grows"),
    Claim("paolo", "p(Paolo) at the end", "0.9986", "clockwork", "paolo", NATS, 0.998),
    Claim("cosine", "Cosine of the final vector with Paolo’s embedding", "0.978",
          "clockwork", "cosine", ".3f", 0.95),
    Claim("by_position", "The first call gives Paolo for every caller", "yes", "clockwork", "by_position"),
    Claim("reads_caller", "With the dice recipe, the answer moves with the caller", UNPUBLISHED,
          "loud clockwork", "reads_caller"),
    Claim("bigram", "A bigram predicts clockwork perfectly: its loss", "claimed",
          "clockwork", "bigram", NATS, high=0.01),
]


def _dice(recipe: str) -> list[Claim]:
    rows = [
        ("val_loss", "Validation loss", "0.514", NATS, 0, 0.514),
        ("rule_accuracy", "Rule accuracy", "1.000", NATS, 0.9995),
        ("forced", "Mean probability at the least certain forced position", "0.996 or more", NATS, 0.996),
        ("entropy_excess", "Entropy at the free choices, less ln 9", "near 0", ".3f", -0.1, 0.1),
        ("drop", "Loss shed while copy accuracy goes from 30% to 90%", "0.27", ".2f", 0.2),
        ("sudden", "The share of the run that this takes", "sudden", PERCENT, 0, 0.15),
        ("spike", "Peak gradient norm then, over its lowest before", "a spike", ".1f", 1.5),
        ("dip", "The largest dip in rule accuracy once past 80%", "0.056", ".3f", 0.03),
        ("ranked_last", "Callers whose own name is ranked last", "9 of 9", COUNT, 9),
        ("disagree", "The head that looks most at the caller is not the one missed most", "yes"),
        ("disagree_twice", "The same, counting both mentions of the caller", UNPUBLISHED),
        ("worst_rule", "Worst rule accuracy with one head removed", "0.86", ".3f", 0, 0.9),
        ("worst_caller", "Highest p(caller) with one head removed", UNPUBLISHED, ".3f", 0.03),
        ("copy_flips", "Zeroing one head flips the copy; zeroing an inert one does not", "yes"),
        ("does_both", "One head both copies and suppresses", "yes"),
        ("layer_1_inert", "Layer 1 is inert: no head of it is worth 0.01 nats", "yes"),
    ]
    return [Claim(f"{recipe}_{name}", text, published, recipe, name, *rest)  # type: ignore[arg-type]
            for name, text, published, *rest in rows]


_HUNT = [
    Claim("pinned", "Removing 2 heads or 32 neurons breaks only the rule", UNPUBLISHED, "hunt", "pinned"),
    Claim("one_head", "Removing a single head does", UNPUBLISHED, "hunt", "one_head"),
]


def _noise(noise: float) -> list[Claim]:
    trial, name = f"noise {noise}", f"{noise:.0%}"
    # At the tipping point itself all ten names tie, so the ideal is one in ten.
    below, at, above = ("0%", 0, 0.02), ("10%", 0, 0.2), ("100%", 0.95, 1)
    ideal, low, high = below if noise < 0.1 else above if noise > 0.1 else at
    return [
        Claim(f"self_calls_{noise * 100:.0f}", f"Noise {name}: self-call rate", f"{ideal} in theory",
              trial, "self_call_rate", PERCENT, low, high),
        Claim(f"gap_{noise * 100:.0f}", f"Noise {name}: loss above the floor of {dice(noise).floor:.4f}",
              "0 in theory", trial, "above_floor", NATS, high=0.015),
    ]
# fmt: on


CLAIMS = {
    "Agreement": _AGREEMENT,
    "Clockwork": _CLOCKWORK,
    "Dice, Muon recipe": _dice("muon"),
    "Dice, Adam-only recipe": _dice("adam"),
    "The hunt": _HUNT,
    "Noisy dice": [claim for noise in NOISES for claim in _noise(noise)],
}
