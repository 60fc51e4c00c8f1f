"""The whole model in one picture, at work on one guess."""

from typing import TypedDict

from untaught.basics import percent
from untaught.figures.kit import anatomy
from untaught.figures.kit.anatomy import Anatomy, Row, Worked, dissect, final_probs
from untaught.figures.kit.pointing import Place, place, words_of
from untaught.probes.interventions import heads_off, telling
from untaught.specimen import Specimen

TITLE = "The machine"


class Payload(TypedDict):
    place: Place
    anatomy: Anatomy
    off: list[str]
    effect: str  # of what has been done to it
    backward: bool
    worked: Worked | None  # the arithmetic of the part that is open: a head's, or another's
    rows: list[Row]


def view(
    specimen: Specimen,
    text: str | None = None,
    draw: int = 0,
    position: int | None = None,
    opened: str = "",
    backward: bool = False,
) -> Payload:
    model, prompt = specimen.model, specimen.prompt(text, draw, position)
    backward = backward and prompt.answer is not None
    parts = dissect(model, prompt.read, prompt.answer if backward else None)
    intact = dissect(model.under(), prompt.read, None) if model.done else parts
    candidates, probs = anatomy.candidates_for(specimen, prompt, intact), final_probs(parts)
    if int(probs.argmax()) not in candidates:
        candidates = sorted([*candidates, int(probs.argmax())])
    effect = ""
    if model.done:
        before = final_probs(intact)
        moved = max(candidates, key=lambda token: abs(probs[token] - before[token]))
        change = f"from {percent(before[moved])} to {percent(probs[moved])}"
        effect = telling(model, f"the biggest change is to “{words_of(specimen, [moved])[0]}”: {change}.")
    rows = parts.sums.get(opened, [])
    if opened == "read-out":
        names = words_of(specimen, candidates)
        matches = zip(names, candidates, strict=True)
        rows = rows + [
            anatomy.row(f"× “{name}”", model.W_U[:, token], percent(probs[token])) for name, token in matches
        ]
    return Payload(
        place=place(specimen, prompt),
        anatomy=anatomy.anatomy(specimen, prompt, parts, candidates),
        off=heads_off(model),
        effect=effect,
        backward=backward,
        worked=anatomy.worked(words_of(specimen, prompt.read), parts, opened)
        if opened in parts.heads
        else None,
        rows=rows,
    )
