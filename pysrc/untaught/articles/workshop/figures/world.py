"""The reader's own world: what is in use, and what can be offered in its place."""

from contextlib import suppress
from typing import TypedDict

from untaught.basics import Matrix, UntaughtError, counted
from untaught.training.moment import Moment
from untaught.training.on_sentences import TextExperiment
from untaught.training.settings import Settings
from untaught.worlds import as_read, reading
from untaught.worlds.calling import CallingGame
from untaught.worlds.files import Reading, decode
from untaught.worlds.reading import Asked
from untaught.worlds.reading.account import account as account_of
from untaught.worlds.reading.columns import Offer, declared, offer
from untaught.worlds.reading.lines import legible, unwrapped
from untaught.worlds.vocabulary import visible

TITLE = "The world"
LONGEST_EDITABLE = 100_000  # characters of data that are sent back for the text box
MOST_SHOWN_TOKENS = 40


class Game(TypedDict):
    players: list[str]
    calls: int
    table: Matrix


class Payload(TypedDict):
    kind: str
    text: str | None
    game: Game | None
    summary: str
    examples: list[list[str]]
    notes: list[str]
    table: Offer | None  # if the data is one


class Preview(TypedDict):
    summary: str
    examples: list[list[str]]
    problem: str


def _shown(examples: list[list[str]]) -> list[list[str]]:
    return [list(map(visible, example[:MOST_SHOWN_TOKENS])) for example in examples]


def _table(data: str, settings: Settings) -> Offer | None:
    asked = Asked(columns=settings["columns"])
    with suppress(UntaughtError):
        if len(data) <= LONGEST_EDITABLE and (table := reading.table_of(legible(data, []), asked)):
            return offer(table, asked.columns or declared(table.records[0].cells))
    return None


def view(moment: Moment) -> Payload:
    experiment, world, data = moment.experiment, moment.world, moment.run.data
    account = experiment.reading
    assert account
    summary = account.summary
    if isinstance(experiment, TextExperiment):
        held_out = counted(len(experiment.held_out), "pair" if experiment.pairs else "sentence")
        summary += f" {counted(len(experiment.training), 'sentence')} to train on, {held_out} held out."
        repeats = len(experiment.world.sentences) - len(experiment.training) - len(experiment.held_out)
        if repeats > 0:
            summary += f" Left out of both: {counted(repeats, 'repeat')} of what is held out."
    is_game = isinstance(world, CallingGame)
    return Payload(
        kind=account.kind,
        text=data if len(data) <= LONGEST_EDITABLE else None,
        game=Game(players=list(world.players), calls=world.calls, table=world.odds) if is_game else None,
        summary=summary,
        examples=_shown(account.examples),
        notes=account.notes,
        table=None if account.kind in ("game", "grammar") else _table(data, moment.settings),
    )


def _account(text: str, asked: Asked) -> Reading:
    return account_of(*as_read.read.__wrapped__(reading.read(text, asked)))


def preview(content: bytes, name: str, settings: Settings) -> Preview:
    try:
        account = _account(unwrapped(decode(content), name, []), Asked(**settings, name=name))
    except UntaughtError as error:
        return Preview(summary="", examples=[], problem=str(error))
    return Preview(
        summary=account.summary.removeprefix("Read as "), examples=_shown(account.examples), problem=""
    )


def samples(text: str) -> list[str]:
    """Some sentences of a grammar that is still being typed, then its floor."""
    account = _account(text, Asked("grammar"))
    return [*(" ".join(example) for example in account.examples), account.summary]
