"""Another rule, written into the heads that carry a calling game's own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np

from untaught.basics import Array, Matrix, Work, counted, listed, percent
from untaught.figures.kit.pointing import calling
from untaught.figures.play import Said
from untaught.nn.model import with_weights
from untaught.nn.transformer import Transformer
from untaught.nn.writing import Writer
from untaught.probes.calling.rewriting import Outcome, outcome
from untaught.probes.calling.rule import LearnedRule
from untaught.probes.parts import head_name
from untaught.streams import stream
from untaught.training.events import NOBODY, Rewrite, edits
from untaught.training.moment import Moment
from untaught.worlds.calling import CallingGame

TITLE = "Rewrite the rule"


class Play(TypedDict):
    odds: Matrix  # (caller, name)
    obeyed: int


class Payload(TypedDict):
    players: list[str]
    targets: list[int]
    favoured: list[int]
    heads: list[str]
    controls: list[str]
    event: str  # for the page's `edit` command
    replaces: bool  # a rewrite that was just made, which has to be undone first
    applied: bool  # to the run itself, and not only to a copy
    prediction: str
    before: Play
    after: Play
    control: Play
    said: list[Said]
    verdict: str
    damage: str


def _play(found: Outcome) -> Play:
    return Play(odds=found.odds, obeyed=found.obeyed)


def _prediction(rewrite: Rewrite, players: Sequence[str]) -> str:
    fates: dict[str, list[str]] = {}
    for seat, target in enumerate(rewrite.targets):
        if target == NOBODY:
            fate = f"the chance of a self-call will rise towards a fair share, {percent(1 / len(players))}"
        elif seat in rewrite.favoured or target != seat:
            rank = "likeliest" if seat in rewrite.favoured else "least likely"
            fate = f"the outlined name will become the {rank}"
        else:
            continue
        fates.setdefault(fate, []).append(players[seat])
    clauses = [
        f"for {'every caller' if len(who) == len(players) else listed(who)}, {fate}"
        for fate, who in sorted(fates.items(), key=lambda item: len(item[1]))
    ]
    return f"{'; '.join(clauses) or 'nothing will change, since this is the rule that it has'}."


def _round(model: Transformer, game: CallingGame, rewrite: Rewrite, luck: int) -> list[Said]:
    """The model picks each name after the opening call. The rest is given, so that no slip derails it."""
    writer, callees = Writer(model, (), stream(luck, "display")), np.full((1, game.calls), game.first_callee)
    for call in range(1, game.calls):
        writer.tokens += game.rounds_from(callees)[0, len(writer.tokens) : 4 * call + 3].tolist()
        # For a caller who was given a favourite, the prediction is about the top guess.
        writer.temperature = callees[0, call - 1] not in rewrite.favoured
        (callees[0, call],) = writer.write(4 * call + 4, among=slice(0, len(game.players)))
    tokens, said = game.rounds_from(callees)[0].tolist(), []
    for at, token in list(enumerate(tokens))[1:]:
        is_picked, caller = at % 4 == 3 and at > 3, tokens[at - 2]
        breaks = is_picked and (token == rewrite.targets[caller]) != (caller in rewrite.favoured)
        fault = "this call breaks the new rule" if breaks else ""
        said.append(Said(word=game.vocabulary.words[token], seat=None, fault=fault, yours=is_picked))
    return said


def _own_chance(odds: Array, seats: list[int]) -> str:
    return f"{np.diag(odds)[seats].mean():.1%}"


def _change(before: float, after: float) -> str:
    was, now = percent(before), percent(after)
    return f"stayed {now}" if was == now else f"went from {was} to {now}"


def _verdict(rewrite: Rewrite, before: Outcome, after: Outcome, trained: int) -> str:
    callers = len(rewrite.targets)
    if trained:
        back = int((after.odds.argmin(axis=1) == np.arange(callers)).sum())
        return (
            f"After {counted(trained, 'more step')} of training, the model as a whole has its old rule back "
            f"for {back} of the {callers} callers."
        )
    if not after.asked:
        freed = [seat for seat, target in enumerate(rewrite.targets) if target == NOBODY] or [*range(callers)]
        whose = "The" if len(freed) == callers else "Where the rule was lifted, the"
        was, now = (_own_chance(each.odds, freed) for each in (before, after))
        return f"{whose} chance of a self-call went from {was} to {now}."
    given = "who were given a name" if NOBODY in rewrite.targets else "whose rule was changed"
    callers_met = f"{after.obeyed} of the {after.asked} callers {given}"
    if after.asked == 1:
        result = "came true" if after.obeyed else "failed"
        return f"With no training, the prediction about the outlined name {result}."
    return f"With no training, the prediction came true for {callers_met}."


def view(
    moment: Moment, targets: Sequence[int] | None = None, favoured: Sequence[int] = (), luck: int = 0
) -> Work[Payload]:
    """Without `targets`, the run's own latest rewrite if it has one, and otherwise “avoid your neighbour”."""
    game, run, original = calling(moment).world, moment.run, moment.model
    # Once another edit has followed it, a rewrite is just part of the model that the next is tried on.
    made = next((event for event in edits(moment.events)[-1:] if isinstance(event, Rewrite)), None)
    if made and targets is not None and (tuple(targets), tuple(favoured)) == (made.targets, made.favoured):
        targets = None
    if made and (targets is None or made.step == moment.step):
        before_it = yield from run.weights_at(made.step, len(edits(moment.events, made.step)) - 1)
        original = with_weights(original, before_it.weights)
    rule, seats = LearnedRule(original, game), len(game.players)
    if made and targets is None:
        rewrite, edited = made, moment.model
    else:
        wanted = tuple((seat + 1) % seats for seat in range(seats)) if targets is None else tuple(targets)
        rewrite = Rewrite(moment.step, tuple(rule.heads), wanted, tuple(favoured))
        rewrite.check(run.definition, original)
        edited = rewrite.tried_on(original)
    yield 0.4
    control = replace(rewrite, heads=tuple(rule.bystanders))
    rounds = calling(moment).tested(len(rule.rounds))
    models = original, edited, control.tried_on(original)
    before, after, unaimed = (outcome(model, game, rounds, rewrite) for model in models)
    return Payload(
        players=list(game.players),
        targets=list(rewrite.targets),
        favoured=list(rewrite.favoured),
        heads=[head_name(head) for head in rewrite.heads],
        controls=[head_name(head) for head in control.heads],
        event=str(rewrite).partition(":")[2],
        replaces=bool(made and made.step == moment.step),
        applied=rewrite is made,
        prediction=_prediction(rewrite, game.players),
        before=_play(before),
        after=_play(after),
        control=_play(unaimed),
        said=_round(edited, game, rewrite, luck),
        verdict=_verdict(rewrite, before, after, moment.step - rewrite.step),
        damage=f"On real rounds, the copy {_change(before.copy, after.copy)} right, "
        f"and the fixed words, such as “chiama”, {_change(before.forced, after.forced)}.",
    )
