"""What the model writes after a prompt: its first so many tokens."""

from typing import TypedDict

from untaught.basics import Work
from untaught.nn.transformer import Transformer
from untaught.nn.writing import Tokens, Writer, check_luck
from untaught.specimen import Specimen
from untaught.streams import stream

TITLE = "Guess, pick, add, and guess again"


class Payload(TypedDict):
    text: str
    written: str
    count: int
    ended: bool
    note: str


def _writer(model: Transformer, prompt: Tokens, temperature: float, seed: int) -> Writer:
    check_luck(temperature, seed)
    return Writer(model, prompt, stream(seed, "display"), temperature)


def view(
    specimen: Specimen, text: str | None = None, temperature: float = 0.8, seed: int = 0, count: int = 30
) -> Work[Payload]:
    model, prompt = specimen.model, tuple(specimen.tokens(text).tolist())
    writer = specimen.kept(_writer, prompt, temperature, seed)  # so that one token more costs only that one
    start, end = len(prompt), model.vocabulary.end
    most = min(start + count, model.cfg.n_ctx + 1)
    while len(writer.tokens) < most and end not in writer.tokens[start:]:
        writer.write(len(writer.tokens) + 1)
        if len(writer.tokens) < most:
            yield (len(writer.tokens) - start) / count
    written = writer.tokens[start:most]
    note = "That is as much as it can read here." * (start + len(written) > model.cfg.n_ctx)
    note = "It picked the token that ends a text." if end in written else note
    return Payload(
        text=model.usual_text if text is None else text,
        written=model.vocabulary.text(token for token in written if token != end).rstrip("\ufffd"),
        count=len(written),
        ended=bool(note),
        note=note,
    )
