"""The model plays a round of a calling game: alone, or by turns with the reader."""

from collections.abc import Sequence
from typing import TypedDict

from untaught.basics import Vector, counted, percent
from untaught.figures.kit.pointing import calling
from untaught.nn import ops
from untaught.nn.transformer import Transformer
from untaught.nn.writing import Writer
from untaught.streams import stream
from untaught.training.events import Rewrite, edits
from untaught.training.moment import Moment
from untaught.worlds.calling import VERB, CallingGame
from untaught.worlds.vocabulary import BOS, EOS

TITLE = "The model plays a round"


class Said(TypedDict):
    word: str
    seat: int | None
    fault: str
    yours: bool


class Payload(TypedDict):
    players: list[str]
    calls: int
    said: list[Said]  # without <BOS>
    odds: Vector | None  # the model's own for each name, while it is the reader's turn
    verdict: str


def _readers_places(game: CallingGame) -> range:
    """The reader makes every other call, starting with the first that is free."""
    return range(7, game.longest, 8)


def new_rule(moment: Moment) -> Rewrite | None:
    """A rewrite with no training since. Training goes by the old rule, and so does marking after it."""
    return next((each for each in edits(moment.events, moment.step)[::-1] if isinstance(each, Rewrite)), None)


def _fault(game: CallingGame, tokens: Sequence[int], at: int, rule: Rewrite | None) -> str:
    fault, names = game.fault(tokens, at), len(game.players)
    is_call = at > 3 and tokens[at - 1] == game.vocabulary[VERB] and max(tokens[at], tokens[at - 2]) < names
    if not rule or not is_call or (fault and "rule" not in fault):
        return fault
    caller = tokens[at - 2]
    return "this call breaks the new rule" * (
        (tokens[at] == rule.targets[caller]) != (caller in rule.favoured)
    )


def round_of(
    model: Transformer,
    game: CallingGame,
    luck: int,
    turns: Sequence[int] | None = None,
    rule: Rewrite | None = None,
) -> list[Said]:
    """Calls are marked by the game's own rule, or by one that has just been written in."""
    writer, end = Writer(model, [game.vocabulary[BOS]], stream(luck, "display")), game.vocabulary[EOS]
    tokens = writer.tokens
    places = [] if turns is None else list(_readers_places(game))
    for turn, stop in enumerate([*places, game.longest]):
        writer.write(stop, end)
        if turns is None or turn >= min(len(turns), len(places)) or tokens[-1] == end:
            break
        tokens.append(turns[turn] % len(game.players))
    return [
        Said(
            word=game.vocabulary.words[token],
            seat=token if token < len(game.players) else None,
            fault=_fault(game, tokens, at, rule),
            yours=at in places,
        )
        for at, token in enumerate(tokens)
        if at
    ]


def _verdict(said: list[Said], rule: Rewrite | None) -> str:
    faults = [each["fault"] for each in said if each["fault"] and not each["yours"]]
    broken = sum("rule" in fault for fault in faults)
    if len(faults) > len(said) / 3:
        return f"Babble: {len(faults)} of its {len(said)} words are out of place."
    if len(faults) > broken:
        return f"It has the shape of the game, with {counted(len(faults), 'mistake')}."
    if broken:
        return (
            f"Every word is in its place, but {counted(broken, 'call')} broke the {'new ' * bool(rule)}rule."
        )
    return "It played this round without a mistake."


def view(moment: Moment, luck: int = 0, turns: Sequence[int] | None = None) -> Payload:
    game = calling(moment).world
    said = round_of(moment.model, game, luck, turns, new_rule(moment))
    odds, verdict = None, _verdict(said, new_rule(moment))
    if turns is not None and len(said) + 1 in _readers_places(game) and said[-1]["word"] != EOS:
        tokens = game.vocabulary.encode([BOS, *(each["word"] for each in said)])
        odds, caller = ops.softmax(moment.model(tokens)[0, -1])[: len(game.players)], said[-2]
        verdict = "Your turn: pick a player."
        if caller["seat"] is not None:
            own = percent(odds[caller["seat"]])
            verdict = f"Your turn: whom does {caller['word']} call? The model’s chance of a self-call: {own}."
    return Payload(players=list(game.players), calls=game.calls, said=said, odds=odds, verdict=verdict)
