"""A prompt as tokens, and the likeliest tokens to follow it."""

from typing import TypedDict

from untaught.basics import Array, Work, percent
from untaught.figures.kit.pointing import Guess, likeliest, reading, words_of
from untaught.large.pretrained import Pretrained
from untaught.nn.writing import Writer
from untaught.probes.interventions import telling
from untaught.specimen import Specimen
from untaught.streams import stream

TITLE = "What comes next?"
SPACE = "Your text ends in a space. A space usually belongs to the next token, so the model is puzzled."


class Payload(TypedDict):
    text: str
    words: list[str]
    guesses: list[Guess]
    spellings: list[str]  # of the guesses, as they would be written: a piece's is its whole character
    verdict: str
    note: str


def _completed(model: Pretrained, prompt: Array, token: int) -> list[int]:
    """A piece of a character, with the pieces that the model would put after it."""
    pieces = [token]
    if not model.vocabulary.is_whole(pieces):
        for piece in Writer(model, [*prompt, token], stream(0, "display"), 0).writing(len(prompt) + 4):
            if model.vocabulary.is_whole(pieces := [*pieces, piece]):
                break
    return pieces if model.vocabulary.is_whole(pieces) else []


def view(specimen: Specimen, text: str | None = None) -> Work[Payload]:
    model, prompt = specimen.model, specimen.prompt(text)
    guesses = likeliest(specimen, prompt, (yield from reading(specimen, prompt.read)).probs, 10)
    spellings = []
    for each in guesses:
        pieces = _completed(model, prompt.read, each["id"])
        each["word"] = words_of(specimen, pieces)[0] if len(pieces) > 1 else each["word"]
        spellings.append(model.vocabulary.text(pieces))
        yield 1
    top = f"its top guess is “{guesses[0]['word']}”, with a chance of {percent(guesses[0]['p'])}."
    return Payload(
        text=model.usual_text if text is None else text,
        words=words_of(specimen, prompt.tokens[1:]),
        guesses=guesses,
        spellings=spellings,
        verdict=telling(model, top),
        note=SPACE if text and text.endswith(" ") else "",
    )
