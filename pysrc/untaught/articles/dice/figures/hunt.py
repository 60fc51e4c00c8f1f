"""The hunt for the rule: the heads that carry it, and the evidence."""

from typing import TypedDict

from untaught.basics import Json, Work, listed, percent
from untaught.figures.circuit import Shape, shape_of
from untaught.figures.kit.pointing import calling
from untaught.probes.calling.hunt import hunting
from untaught.probes.calling.patching import POSITIONS
from untaught.training.events import edits
from untaught.training.moment import Moment

TITLE = "Which parts hold the rule?"


class Payload(TypedDict):
    shape: Shape
    suspects: list[str]
    verdict: str
    positions: list[str]
    found: Json  # as `probes.hunt` gives it


def _advice(moment: Moment) -> str:
    if edits(moment.events):
        return "Its weights have been edited."
    return "" if moment.at_lap_end else "Train it to the end first."


def _headline(found: Json, advice: str) -> tuple[list[str], str]:
    if "smallest" not in found:
        return [], f"{found['summary'][0]} {advice}".strip()
    smallest = found["smallest"]["mean"]
    if not smallest["broken"]:
        return [], "Averaging heads out never broke the rule in this model."
    best = (smallest["clean"] or smallest["broken"])[0]
    ties = f" {best['ties'] - 1} other sets of that size do it too." if best["ties"] > 2 else ""
    ties = " One other set of that size does it too." if best["ties"] == 2 else ties
    left = f"{percent(max(best['rule'], 0))} of the rule is left, and {percent(best['copy'])} of the copy"
    return best["heads"], f"With {listed(best['heads'])} averaged out (not zeroed), {left}.{ties}"


def view(moment: Moment) -> Work[Payload]:
    found = yield from hunting(moment.model, calling(moment).world, moment.settings["seed"])
    suspects, verdict = _headline(found, _advice(moment))
    found.pop("searched", None)
    for mode, sets in found.get("subsets", {}).items():
        found["subsets"][mode] = [
            (len(each["removed"]), round(each["rule"], 2), each["spared"]) for each in sets
        ]
    shape = shape_of(moment)
    return Payload(shape=shape, suspects=suspects, verdict=verdict, positions=list(POSITIONS), found=found)
