"""Another rule, written into the heads that carry a calling game's own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np

from untaught.basics import Array, Matrix, Work, counted, listed, percent, portion
from untaught.figures.kit.pointing import calling
from untaught.figures.play import Said, round_of
from untaught.nn.model import with_weights
from untaught.nn.transformer import Transformer
from untaught.probes.calling.rewriting import Outcome, outcome
from untaught.probes.calling.rule import LearnedRule
from untaught.probes.parts import head_name
from untaught.training.events import NOBODY, Rewrite, edits
from untaught.training.moment import Moment
from untaught.worlds.calling import CallingGame

ROUNDS_PLAYED = 20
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
    marking: str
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


def derailed(model: Transformer, game: CallingGame) -> Work[int]:
    """How many rounds of its own have a word out of place, whatever the rule."""
    count = 0
    for luck in range(ROUNDS_PLAYED):
        count += any(each["fault"] and "rule" not in each["fault"] for each in round_of(model, game, luck))
        yield luck / ROUNDS_PLAYED
    return count


def _own_chance(odds: Array, seats: list[int]) -> str:
    return f"{np.diag(odds)[seats].mean():.1%}"


def _regrown(edited: Outcome, now: Outcome, trained: int) -> str:
    seats, start = np.arange(len(now.odds)), f"After {counted(trained, 'more step')} of training"
    lost = edited.odds.argmin(axis=1) != seats
    if not lost.any():
        return f"{start}, there is nothing to grow back: the edit took the old rule from no caller."
    back = int((lost & (now.odds.argmin(axis=1) == seats)).sum())
    return (
        f"{start}, the old rule is back for {back} of the {counted(int(lost.sum()), 'caller')} who lost it."
    )


def _verdict(rewrite: Rewrite, before: Outcome, after: Outcome) -> str:
    callers = len(rewrite.targets)
    if not after.asked:
        freed = [seat for seat, target in enumerate(rewrite.targets) if target == NOBODY] or [*range(callers)]
        whose = "The" if len(freed) == callers else "Where the rule was lifted, the"
        was, now = (_own_chance(each.odds, freed) for each in (before, after))
        return f"{whose} chance of a self-call went from {was} to {now}."
    given = "who were given a name" if NOBODY in rewrite.targets else "whose rule was changed"
    callers_met = f"{after.obeyed} of the {after.asked} callers {given}"
    if after.asked == 1:
        result = "came true" if after.obeyed else "failed"
        return f"On real rounds, the prediction about the outlined name {result}."
    return f"On real rounds, the prediction came true for {callers_met}."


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
    verdict = _verdict(rewrite, before, after)
    if trained := moment.step - rewrite.step:
        verdict = _regrown(outcome(rewrite.tried_on(original), game, rounds, rewrite), after, trained)
    slips_before = yield from portion(derailed(original, game), 0.5, 0.75)
    slips = yield from portion(derailed(edited, game), 0.75, 1)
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
        said=round_of(edited, game, luck, rule=None if trained else rewrite),
        marking=f"Slips are marked, and calls that break the {'old' if trained else 'new'} rule.",
        verdict=verdict,
        damage=f"Playing alone, it puts a word out of place in {slips} of {ROUNDS_PLAYED} rounds. "
        f"Before the edit it did so in {slips_before}.",
    )
