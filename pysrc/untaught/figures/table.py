"""A calling game's rule, multiplied out of the weights of the heads that carry it."""

from typing import TypedDict

import numpy as np

from untaught.basics import Array, Matrix, listed, percent
from untaught.figures.kit.pointing import calling
from untaught.nn import ops
from untaught.probes.attribution import direct_logits
from untaught.probes.calling.rule import LearnedRule, both_centred, table_of
from untaught.probes.parts import Part, all_heads, head_name
from untaught.training.events import Rewrite, edits
from untaught.training.moment import Moment

TITLE = "The rule, read out of the weights"
FAINTEST = 0.02  # that gets the full colour, so that rounding errors stay blank


class Payload(TypedDict):
    players: list[str]
    heads: list[str]
    looks: list[float]  # each one's attention on the caller's two mentions
    static: Matrix  # the first one's rows of W_O
    rule: Matrix
    copy_head: str
    copy: Matrix
    scales: tuple[float, float]  # the largest entries of those two, in the run's latest weights
    truth: Matrix  # the game's own odds, less an even share
    behaviour: Matrix  # the whole model's logits, by caller
    left: Matrix  # those, less the table at its best scale
    accounted: float
    verdict: str
    note: str


def _copy_head(rule: LearnedRule) -> Part:
    skill = rule.game.skill("copy", rule.rounds)
    direct = direct_logits(rule.model, skill, rule.cache)
    return max(all_heads(rule.model), key=lambda head: skill.margin(direct[head_name(head)]))


def _looks(rule: LearnedRule, head: Part) -> float:
    pattern = rule.cache[f"blocks.{head[0]}.attn.hook_pattern"][:, head[1]]
    queries = np.arange(6, pattern.shape[1], 4)
    return float((pattern[:, queries, queries - 1] + pattern[:, queries, queries - 3]).mean())


def fitted(table: Array, target: Array) -> tuple[Array, float]:
    """A table at the scale that best matches a target, and the share of its variance that it gives."""
    table = both_centred(table)
    scaled = table * max((table * target).sum(), 0) / (np.square(table).sum() or 1)
    return scaled, float(np.square(scaled).sum() / (np.square(target).sum() or 1))


def view(moment: Moment) -> Payload:
    model, game = moment.model, calling(moment).world
    rule = LearnedRule(model, game)
    # The heads are chosen once, by the run's latest weights, so that rewinding shows the same ones grow.
    latest = rule if moment.step == moment.run.step else LearnedRule(moment.run.model, game)
    rewrites = [event for event in moment.events if isinstance(event, Rewrite)]
    heads, copier = list(rewrites[-1].heads) if rewrites else latest.heads, _copy_head(latest)
    table, names, seats = (
        table_of(model, game, heads),
        [head_name(head) for head in heads],
        np.arange(len(game.players)),
    )

    def largest(chosen: list[Part]) -> float:
        return max(float(np.abs(table_of(latest.model, game, chosen)).max()), FAINTEST)

    scaled, accounted = fitted(table, rule.behaviour)
    lowest, highest = int((table.argmin(axis=1) == seats).sum()), int((table.argmax(axis=1) == seats).sum())
    way, count = ("up", highest) if highest > lowest else ("down", lowest)
    blocks = rule.share_of_blocks
    note = (
        f"The table accounts for {percent(accounted)} of how the model’s "
        "scores change from caller to caller. "
        f"It matches what these heads really write to {percent(fitted(table, rule.measured(heads))[1])}."
    )
    if rule.is_about_the_caller and blocks > 0.2:
        note += (
            f" In this run the feed-forward blocks supply {percent(blocks)} of the "
            "push, and the table cannot see that."
        )
    if rewrites and rewrites[-1].step < moment.step:
        note = (
            f"The table shows only {listed(names)}. Training on can bring "
            f"the old rule back through other parts, and leave the rewrite standing here. {note}"
        )
    if edits(moment.events):
        note = f"This model has been edited, so its table may not be the one that the text describes. {note}"
    copy = table_of(model, game, [copier])
    copied = int((copy.argmax(axis=1) == seats).sum())
    if moment.at_lap_end and copied <= len(seats) / 2:
        note += (
            f" The copy’s table favours the name itself in only {copied} of its {len(seats)} rows: "
            f"in this run, {head_name(copier)} does not copy straight from the embedding."
        )
    verdict = (
        f"For {count} of the {len(seats)} callers, the name that {listed(names)} "
        f"{'pushes' if len(names) == 1 else 'push'} {way} hardest is the caller’s own."
    )
    return Payload(
        players=list(game.players),
        heads=names,
        looks=[_looks(rule, head) for head in heads],
        static=ops.rows(model.blocks[heads[0][0]].attn.W_O[heads[0][1]]).astype(float).round(2),
        rule=table,
        copy_head=head_name(copier),
        copy=copy,
        scales=(largest(heads), largest([copier])),
        truth=game.table - 1 / len(seats),
        behaviour=rule.behaviour,
        left=rule.behaviour - scaled,
        accounted=accounted,
        verdict=verdict
        if np.abs(table).max() > FAINTEST / 100
        else f"The table of {listed(names)} is all zeros: no name is pushed up or down.",
        note=note,
    )
