"""Each head's attention on the subject, beside what is lost without it."""

from typing import TypeAlias

from untaught.basics import listed, percent
from untaught.figures import ablation
from untaught.figures.ablation import column
from untaught.figures.kit.pointing import language
from untaught.probes.parts import head_name
from untaught.training.moment import Moment

from ..finders import TOKENS, finders

TITLE = "Which heads find the subject, and are they needed?"
Payload: TypeAlias = ablation.Payload
MISSED, LEARNED = 0.05, 0.75


def view(moment: Moment) -> Payload:
    found, skill = finders(language(moment)), language(moment).skill("trap", TOKENS)
    rows, names = [each._asdict() for each in found], [head_name(each.head) for each in found]
    columns = [
        column(rows, "attention", "Attention on the subject, when the verb is due", "attention", 1),
        column(rows, "accuracy", "Averaged out: change in trap accuracy", "trap", -0.5),
    ]
    looks, needed = ([names[at] for at in each["worst"]] for each in columns)
    lost = -min(each.accuracy for each in found)
    most = f"{listed(looks)} {'looks' if len(looks) == 1 else 'look'} most at the subject"
    if not moment.step:
        verdict = "This model is untrained, so these are noise."
    elif (intact := skill.accuracy(skill.asked(moment.model(skill.tokens)))) < LEARNED:
        verdict = f"{most}, but even with every head this model gets only {percent(intact)} of traps right."
    elif lost < MISSED:
        verdict = f"{most}, but no single head is needed: the others cover for it."
    else:
        verdict = f"{most}. Without {' or '.join(needed)}, it gets {percent(lost)} more of the traps wrong."
    return Payload(heads=names, columns=columns, verdict=verdict)
