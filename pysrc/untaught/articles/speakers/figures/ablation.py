"""Each head's attention on the earlier call, beside what is lost without it."""

from untaught.basics import Work, percent
from untaught.figures.ablation import Payload, column
from untaught.probes.parts import all_heads, head_name
from untaught.training.moment import Moment

from .. import game
from ..heads import each_head, guesses

__all__ = ["Payload", "view"]
TITLE = "Which head looks back, and is it needed?"


def view(moment: Moment) -> Work[Payload]:
    rows, intact = (yield from each_head(moment)), game.learned(guesses(moment))
    names, top = (
        list(map(head_name, all_heads(moment.model))),
        max(range(len(rows)), key=lambda at: rows[at]["looks"]),
    )
    lost = [row | {name: max(share - row[name], 0) for name, share in intact.items()} for row in rows]
    is_needed = intact["call_back"] > 0.5 and rows[top]["call_back"] < intact["call_back"] / 2
    left = (percent(rows[top][name]) for name in ("call_back", "never_back"))
    return Payload(
        heads=names,
        columns=[
            column(lost, "looks", "Attention on whoever called the speaker", "attention", 1),
            column(lost, "call_back", "Without it: share of call back lost", "rule", 1),
            column(lost, "never_back", "Share of never call back lost", "ordinary", 1),
        ],
        verdict=(
            "{} looks back most. Without it, the model earns {} of "
            "call back’s worth, and {} of never call back’s."
        ).format(names[top], *left)
        + " So this run is one of the few that need it." * is_needed,
    )
