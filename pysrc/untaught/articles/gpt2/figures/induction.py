"""Which heads look at what came next last time, and how copying fares without them."""

from typing import TypedDict

from untaught.basics import Matrix, Work, listed, percent
from untaught.probes.parts import head_name, ranked
from untaught.specimen import Specimen
from untaught.streams import stream

from ..questions import FEW, MANY, PUBLISHED, induction

TITLE = "Attention on the token that came next last time"
LISTS = 4


class Payload(TypedDict):
    scores: Matrix
    copying: dict[str, float]
    verdict: str
    note: str


def view(specimen: Specimen) -> Work[Payload]:
    found, heads, copying = yield from induction(specimen.model, stream(0, "display"), LISTS)
    helper = ranked(found.previous)[0]
    known = [head_name(head) for head in heads[:FEW] if head in PUBLISHED["induction"]]
    known += [head_name(helper)] if helper in PUBLISHED["previous"] else []
    labels = ("all heads on", f"top {FEW} off", f"top {MANY} off", f"{MANY} others off")
    return Payload(
        scores=found.after,
        copying=dict(zip(labels, copying.values(), strict=True)),
        verdict=(
            f"Without its {MANY} strongest induction heads, it copies "
            f"{percent(copying['many'])} of the tokens."
        ),
        note=f"The strongest are {listed([head_name(head) for head in heads[:FEW]])}. "
        "The head that looks most at "
        f"the previous token is {head_name(helper)}. Wang and others (2022) give those roles to "
        f"{listed(known) or 'none of these'}{' too' * bool(known)}.",
    )
