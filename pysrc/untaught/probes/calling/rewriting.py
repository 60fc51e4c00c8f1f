"""Giving a model another rule. It is the one probe that edits a run."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np

from untaught.basics import Array, UntaughtError
from untaught.nn.guessing import log_probs
from untaught.nn.transformer import Transformer
from untaught.probes.calling.behaviour import judge_logits
from untaught.probes.calling.rule import LearnedRule, by_caller
from untaught.training.events import NOBODY, Rewrite
from untaught.training.run import Run
from untaught.worlds.calling import CHOICES, CallingGame


class Outcome(NamedTuple):
    odds: Array  # (caller, name)
    asked: int  # callers for whom a rewrite names someone new to avoid, or to favour
    obeyed: int  # those for whom that name is now the least likely, or the likeliest
    copy: float
    forced: float


def outcome(model: Transformer, game: CallingGame, rounds: Array, rewrite: Rewrite) -> Outcome:
    guesses = log_probs(model, rounds)
    odds, skills = by_caller(game, rounds, np.exp(guesses[:, CHOICES])), judge_logits(game, rounds, guesses)
    met = [
        (odds[seat].argmax() if seat in rewrite.favoured else odds[seat].argmin()) == target
        for seat, target in enumerate(rewrite.targets)
        if target != NOBODY and (target != seat or seat in rewrite.favoured)
    ]
    return Outcome(odds, len(met), int(sum(met)), skills["copy"], skills["forced"])


def rewrite_rule(
    run: Run, avoid: Sequence[int | None] | Mapping[int, int | None], favour: Iterable[int] = ()
) -> None:
    """Edit the run so that player `a` avoids player `avoid[a]`, by seat; nobody, for None.

    The players in `favour` are drawn to that name instead. It replaces a rewrite that was just made.
    """
    if not isinstance(run.world, CallingGame):
        raise UntaughtError("Only a calling game has this rule to rewrite.")
    seats = range(len(run.world.players))
    targets = list(
        (dict(zip(seats, seats, strict=True)) | dict(avoid)).values() if isinstance(avoid, Mapping) else avoid
    )
    favoured = list(favour)
    given = [each for each in (*targets, *favoured) if each is not None]
    if len(targets) != len(seats) or not all(isinstance(each, Integral) and each in seats for each in given):
        raise UntaughtError(
            f"avoid needs a seat from 0 to {seats[-1]}, or None, for each of {len(seats)} players."
        )
    if run.undoable and isinstance(run.events[-1], Rewrite):
        run.undo()
    heads = tuple(LearnedRule(run.model, run.world).heads)
    numbers = tuple(NOBODY if target is None else int(target) for target in targets)
    run.intervene(Rewrite(run.step, heads, numbers, tuple(sorted(set(map(int, favoured))))))
