"""Each head's attention on the caller, beside what is lost without it."""

from typing import TypeAlias

from untaught.basics import listed, percent
from untaught.figures import ablation
from untaught.figures.ablation import column
from untaught.figures.kit.pointing import calling
from untaught.probes.calling.rankings import compare_rankings
from untaught.training.moment import Moment
from untaught.training.on_games import QUICK_ROUNDS

TITLE = "Attention against ablation"
Payload: TypeAlias = ablation.Payload


def view(moment: Moment, brief: bool = False) -> Payload:
    found = compare_rankings(moment.model, moment.world, calling(moment).tested(QUICK_ROUNDS))
    rows, intact = found["heads"], found["intact"]
    names = [row["head"] for row in rows]
    columns = [
        column(rows, "attention", "How much it looks at the caller", "attention", 1),
        column(rows, "caller_probability", "Without it: rise in the caller’s chance", "rule", 0.02),
        column(rows, "rule_accuracy", "Change in rule accuracy", "rule", -0.1),
        column(rows, "copy_accuracy", "Change in copy accuracy", "copy", -0.5),
    ]
    looks, needed = ([names[at] for at in each["worst"]] for each in columns[:2])
    if intact["copy_accuracy"] < 0.9 or not needed:
        verdict = "This model does not play the game well enough for the two rankings to mean much."
    elif both := [name for name in looks if name in needed]:
        ties = (
            f", level with {listed([name for name in needed if name != both[0]])}" if len(needed) > 1 else ""
        )
        most = f"{both[0]} looks most at the caller ({percent(found['looks']['attention'])})"
        verdict = f"In this run the rankings agree at the top: {most} and is missed most{ties}."
    else:
        missed = f"{listed(needed)} {'is' if len(needed) == 1 else 'are'} missed most"
        verdict = (
            f"In this run the rankings disagree: {listed(looks)} looks most at the caller, but {missed}."
        )
    return Payload(heads=names, columns=columns[:2] if brief else columns, verdict=verdict)
