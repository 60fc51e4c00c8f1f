"""A prompt as tokens, and the likeliest tokens to follow it."""

from typing import TypedDict

from untaught.basics import Work, percent
from untaught.figures.kit.pointing import Guess, likeliest, reading, words_of
from untaught.probes.interventions import telling
from untaught.specimen import Specimen

TITLE = "What comes next?"
SPACE = "Your text ends in a space. A space usually belongs to the next token, so the model is puzzled."


class Payload(TypedDict):
    text: str
    words: list[str]
    guesses: list[Guess]
    spellings: list[str]  # of the guesses, as they would be written
    verdict: str
    note: str


def view(specimen: Specimen, text: str | None = None) -> Work[Payload]:
    model, prompt = specimen.model, specimen.prompt(text)
    guesses = likeliest(specimen, prompt, (yield from reading(specimen, prompt.read)).probs, 10)
    top = f"its top guess is “{guesses[0]['word']}”, with a chance of {percent(guesses[0]['p'])}."
    return Payload(
        text=model.usual_text if text is None else text,
        words=words_of(specimen, prompt.tokens[1:]),
        guesses=guesses,
        spellings=model.vocabulary.decode(each["id"] for each in guesses),
        verdict=telling(model, top),
        note=SPACE if text and text.endswith(" ") else "",
    )
