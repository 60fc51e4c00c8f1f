"""Pointing at the rule: the heads that carry it, and the table that they multiply out to."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from untaught.basics import Array, UntaughtError
from untaught.nn.model import Model
from untaught.nn.rewiring import ov_table
from untaught.nn.transformer import Transformer
from untaught.probes.attribution import direct_logits
from untaught.probes.calling.caller import avoiding
from untaught.probes.parts import Part, all_heads, head_name
from untaught.probes.shown import Labelled
from untaught.streams import stream
from untaught.worlds.calling import CHOICES, CHOOSERS, CallingGame

ROUNDS = 32
LEAST_SHARE = 0.08  # of the direct push, for a head to count as one of the rule's
ON_THE_DIAGONAL = 0.4  # of how the logits vary with the caller; less than this is some other rule, or none


def by_caller(game: CallingGame, rounds: Array, at_choices: Array) -> Array:
    """Some numbers for each name at each free choice, averaged for each caller: (caller, name)."""
    players = len(game.players)
    is_calling = rounds[:, CHOOSERS].ravel() == np.arange(players)[:, None]
    names = at_choices.reshape(-1, at_choices.shape[-1])[:, :players]
    return is_calling.astype(float) @ names / np.maximum(is_calling.sum(axis=1, keepdims=True), 1)


def both_centred(table: Array) -> Array:
    """Without what is the same along a row, which no softmax sees, or the same for every caller."""
    table = table - table.mean(axis=1, keepdims=True)
    return table - table.mean(axis=0)


class LearnedRule:
    """What one pass over a few rounds shows about how a model treats the caller."""

    def __init__(self, model: Model, game: CallingGame) -> None:
        if not isinstance(model, Transformer):
            raise UntaughtError("Only a Transformer has a table to read.")
        self.model, self.game = model, game
        self.rounds = game.sample(stream(0, "search"), ROUNDS)
        self.logits, self.cache = model.trace(self.rounds[:, :-1])
        skill = avoiding(game, self.rounds)
        self.direct = direct_logits(model, skill, self.cache)
        self.pushes = {name: skill.margin(logits) for name, logits in self.direct.items()}
        self.push = sum(self.pushes.values())
        of_blocks = sum(push for name, push in self.pushes.items() if name.startswith("feed"))
        self.share_of_blocks = of_blocks / (self.push or 1)

    def measured(self, heads: Iterable[Part]) -> Array:
        """What these heads really add to each name's logit, by caller."""
        added = np.sum([self.direct[head_name(head)] for head in heads], axis=0)
        return both_centred(by_caller(self.game, self.rounds, added))

    @cached_property
    def behaviour(self) -> Array:
        """The whole model's logits, by caller."""
        return both_centred(by_caller(self.game, self.rounds, self.logits[:, CHOICES]))

    @property
    def is_about_the_caller(self) -> bool:
        diagonal = np.trace(self.behaviour) ** 2 / (len(self.behaviour) - 1)
        return bool(diagonal > ON_THE_DIAGONAL * np.square(self.behaviour).sum())

    @cached_property
    def heads(self) -> list[Part]:
        """Those with a fair share of the push. Failing that, those whose write depends most on the caller."""
        every = all_heads(self.model)
        if self.is_about_the_caller:
            shares = np.array([self.pushes[head_name(head)] / self.push for head in every])
        else:
            sizes = np.array([np.square(self.measured([head])).sum() for head in every])
            shares = sizes / (sizes.sum() or 1)
        return [head for head, share in zip(every, shares, strict=True) if share > LEAST_SHARE] or [
            every[shares.argmax()]
        ]

    @property
    def bystanders(self) -> list[Part]:
        """As many other heads, those with the least push: the control."""
        others = [head for head in all_heads(self.model) if head not in self.heads]
        return sorted(sorted(others, key=lambda head: abs(self.pushes[head_name(head)]))[: len(self.heads)])


def table_of(model: Transformer, game: CallingGame, heads: Iterable[Part]) -> Array:
    return np.sum([ov_table(model, head, np.arange(len(game.players))) for head in heads], axis=0)


def rule_table(model: Model, game: CallingGame) -> Array:
    """(caller, name): how the rule's heads move each name's logit when they read that caller."""
    rule = LearnedRule(model, game)
    return Labelled.of(table_of(rule.model, game, rule.heads), game.players)
