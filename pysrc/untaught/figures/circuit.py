"""Which part feeds which, for one skill."""

from typing import TypedDict

from untaught.basics import Work, counted, percent
from untaught.figures.kit.pointing import language
from untaught.probes.paths import tracing
from untaught.training.moment import Moment

TITLE = "Which part feeds which"
SEARCH_TOKENS, FRESH_TOKENS = 1_200, 2_400
LEARNED = 0.2  # the least strength that is worth tracing


class Shape(TypedDict):
    layers: int
    heads: int
    blocks: bool


class Edge(TypedDict):
    sender: str
    receiver: str
    share: float


class Payload(TypedDict):
    shape: Shape
    skills: list[str]
    skill: str
    edges: list[Edge]
    verdict: str
    note: str


def shape_of(moment: Moment) -> Shape:
    cfg = moment.model.cfg
    return Shape(layers=cfg.n_layers, heads=cfg.n_heads, blocks=not cfg.attn_only)


def view(moment: Moment, skill: str = "") -> Work[Payload]:
    experiment = language(moment)
    name = skill if skill in experiment.skills else experiment.skills[0]
    searched, fresh = experiment.skill(name, SEARCH_TOKENS), experiment.skill(name, FRESH_TOKENS, fresh=True)
    shown = Payload(
        shape=shape_of(moment),
        skills=list(experiment.skills),
        skill=name,
        edges=[],
        verdict="",
        note="",
    )
    if len(searched) and searched.strength(searched.asked(moment.model(searched.tokens))) < LEARNED:
        shown["verdict"] = f"This model has too little of the “{name}” skill to trace."
        return shown
    found = yield from tracing(moment.model, searched, fresh)
    shown["edges"] = [Edge(sender=a, receiver=b, share=share) for (a, b), share in found.edges.items()]
    drawn = counted(len(found.edges), "connection")
    kept = "all" if found.kept >= 1 else percent(found.kept) if found.kept > 0 else "none"
    others = found.possible - len(found.edges)
    rest = {0: "There are no others.", 1: "The other one is averaged out."}.get(
        others, f"The other {others} are averaged out."
    )
    shown["verdict"] = f"With only the {drawn} drawn, this model keeps {kept} of the “{name}” skill."
    shown["note"] = (
        f"{rest} With every connection averaged out, "
        f"{percent(found.bare) if found.bare > 0 else 'none'} is left. Scored on "
        f"{len(fresh.tokens)} {experiment.unit}"
        + (" that the search never saw." if len(experiment.tested(2)) > 1 else ".")
    )
    return shown
