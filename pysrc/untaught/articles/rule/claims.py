"""What the article says about many runs, and the trials that measure it."""

from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np

from untaught import Run, probes, train
from untaught.basics import Json, finish
from untaught.figures.rewrite import ROUNDS_PLAYED, derailed
from untaught.figures.table import fitted
from untaught.ledger.claims import COUNT, PERCENT, UNPUBLISHED, Claim, Trial
from untaught.nn.transformer import Transformer
from untaught.probes.calling.findings import clean_head_sets
from untaught.probes.calling.rewriting import Outcome, outcome
from untaught.probes.calling.rule import LearnedRule, table_of
from untaught.probes.parts import head_name
from untaught.streams import stream
from untaught.training.events import NOBODY, Rewrite
from untaught.training.next_token import LanguageExperiment

FRESH_ROUNDS, STEPS_ON = 100, 60


def _after(run: Run, rewrite: Rewrite, seed: int) -> Outcome:
    twin = rewrite.tried_on(cast(Transformer, run.model))
    return outcome(twin, run.world, run.world.sample(stream(seed, "confirmation"), FRESH_ROUNDS), rewrite)


def _rule(seed: int, recipe: str) -> Json:
    run = train("dice", seed=seed, recipe=recipe)
    model, game, experiment = (
        cast(Transformer, run.model),
        run.world,
        cast(LanguageExperiment, run.experiment),
    )
    rule, seats, rng = LearnedRule(model, game), np.arange(len(game.players)), stream(seed, "display")
    targets = seats
    while (targets == seats).any():
        targets = rng.permutation(len(seats))
    rewrite = Rewrite(run.step, tuple(rule.heads), tuple(targets.tolist()))
    table = table_of(model, game, rule.heads)
    aimed, control = (
        _after(run, rewrite, seed),
        _after(run, replace(rewrite, heads=tuple(rule.bystanders)), seed),
    )
    everyone = tuple(seats.tolist())
    found = {
        "share": sum(rule.pushes[head_name(head)] for head in rule.heads) / rule.push,
        "blocks": rule.share_of_blocks,
        "diagonal": int((table.argmin(axis=1) == seats).sum()),
        "other_diagonal": int((table_of(model, game, rule.bystanders).argmin(axis=1) == seats).sum()),
        "accounted": fitted(table, rule.behaviour)[1],
        "measured": fitted(table, rule.measured(rule.heads))[1],
        "moved": aimed.obeyed,
        "copy": aimed.copy,
        "derailed": finish(derailed(rewrite.tried_on(model), game)) / ROUNDS_PLAYED,
        "control": control.obeyed,
        "erased": float(
            np.diag(_after(run, replace(rewrite, targets=(NOBODY,) * len(seats)), seed).odds).mean()
        ),
        "flipped": _after(run, replace(rewrite, targets=everyone, favoured=everyone), seed).obeyed,
        "kept": probes.circuit(
            model, experiment.skill("rule", 1200), experiment.skill("rule", 2400, fresh=True)
        ).kept,
    }
    run.intervene(rewrite)
    odds = outcome(cast(Transformer, run.train(STEPS_ON).model), game, rule.rounds, rewrite).odds
    return found | {"regrown": int((odds.argmin(axis=1) == seats).sum())}


def _hunt(seed: int) -> Json:
    run = train("dice", seed=seed)
    found = probes.hunt(cast(Transformer, run.model), run.world, seed)
    return {"pinned": found["pinned"], "one_head": any(len(heads) == 1 for heads in clean_head_sets(found))}


TRIALS = {
    "hunt": Trial(_hunt, 10),
    "muon": Trial(partial(_rule, recipe="muon"), 30),
    "adam": Trial(partial(_rule, recipe="adam"), 30),
}


def _claims(recipe: str) -> list[Claim]:
    rows = [
        ("share", "The rule heads’ share of the direct push", PERCENT, 0.7, 9),
        ("blocks", "The feed-forward blocks’ share", PERCENT, -9, 0.2),
        ("kept", "The share of the rule that its circuit keeps", PERCENT, 0.7, 9),
        ("diagonal", "Callers whose lowest cell in the table is the diagonal", COUNT, 9, 10),
        ("other_diagonal", "Control: the same, in as many heads with the least push", COUNT, 0, 5),
        ("accounted", "The share of the model’s caller-to-caller variance in the table", PERCENT, 0.7, 1),
        ("measured", "The share of those heads’ real writes in the table", PERCENT, 0.8, 1),
        ("moved", "Callers moved by a rewrite to a random assignment", COUNT, 8, 10),
        ("copy", "Copy accuracy after that rewrite", PERCENT, 0.95, 1),
        ("derailed", "Its own rounds with a word out of place, after that rewrite", PERCENT, 0, 0.25),
        ("control", "Control: callers moved by the same edit in those other heads", COUNT, 0, 1),
        ("erased", "p(caller) once the rule is erased (a fair share is 10%)", PERCENT, 0.06, 1),
        ("flipped", "Callers whose top guess is themselves once it is flipped", COUNT, 7, 10),
        ("regrown", f"Callers who follow the old rule, {STEPS_ON} steps after the rewrite", COUNT, 9, 10),
    ]
    return [
        Claim(f"rule_{recipe}_{name}", text, UNPUBLISHED, recipe, name, form, low, high)
        for name, text, form, low, high in rows
    ]


CLAIMS = {
    "The hunt": [
        Claim("pinned", "Removing 2 heads or 32 neurons breaks only the rule", UNPUBLISHED, "hunt", "pinned"),
        Claim("one_head", "Removing a single head does", UNPUBLISHED, "hunt", "one_head"),
    ],
    "Pointing at the rule, Muon recipe": _claims("muon"),
    "Pointing at the rule, Adam-only recipe": _claims("adam"),
}
