"""Figures about a calling game and how the model plays it."""

from typing import cast

import numpy as np

from untaught.basics import Json
from untaught.probes.ablation import head_name
from untaught.probes.patching import POSITIONS
from untaught.probes.swapping import swap_caller
from untaught.training.experiment import stream
from untaught.training.language import CallingExperiment
from untaught.training.run import Run
from untaught.worlds.calling import dice
from untaught.worlds.formulas import rebuild_corpus

CORPUS_PAGE = 40


def _experiment(run: Run) -> CallingExperiment:
    return cast(CallingExperiment, run.experiment)


def circle(run: Run) -> Json:
    return {
        "players": run.world.players,
        "table": run.world.table,
        "round": run.world.write(_experiment(run).corpus[:1]),
    }


def baselines(run: Run) -> Json:
    losses = _experiment(run).ngram_losses
    return {"unigram": losses[1], "bigram": losses[2], "trigram": losses[3]}


def corpus(run: Run, first: int = 0) -> Json:
    rounds = _experiment(run).corpus
    return {
        "first": first,
        "total": len(rounds),
        "lines": run.world.write(rounds[first : first + CORPUS_PAGE]).splitlines(),
    }


def formulas(run: Run, check: bool = False) -> Json:
    if not check:
        return {}
    rounds = _experiment(run).corpus
    rebuilt = rebuild_corpus(stream(run.settings["seed"], "training"), len(rounds)).encode()
    return {"same": rebuilt == run.world.write(rounds).encode(), "bytes": len(rebuilt), "rounds": len(rounds)}


def swap(run: Run) -> Json:
    """Clockwork's caller is swapped at the first call; where calls are free, at the first free caller."""
    game = run.world
    call = 2 if game.floor and game.calls > 2 else 0
    names = swap_caller(_experiment(run).model, game, call)[:, : len(game.players)]
    seats, top = np.arange(len(names)), names.argmax(axis=1)
    if names.sum(axis=1).min() < 0.5:
        verdict = "This model is not yet sure that a name comes next."
    elif not call and names[0, game.first_callee] < 0.9:
        verdict = "This model has not learned the first call yet, so swapping the caller says little."
    elif call:
        last, first = (names.argmin(axis=1) == seats).sum(), (top == seats).sum()
        verdict = f"This model ranks the caller’s own name last for {last} of the {len(seats)} callers"
        verdict += f", and first for {first}." if first else "."
    elif (top == top[0]).all():
        verdict = f"This model answers {game.players[top[0]]} whoever is calling: it goes by position here."
    else:
        follows = f"{game.allowed[seats, top].sum()} of the {len(seats)}"
        verdict = f"This model’s answer moves with the caller, and follows the circle for {follows}."
    outlined = seats if call else game.allowed.argmax(axis=1)
    return {"players": game.players, "probs": names, "top": top, "outlined": outlined, "verdict": verdict}


def odds(run: Run) -> Json:
    """The true odds of a self-call and of each other name."""
    return {"caller": run.world.table[0, 0], "other": run.world.table[0, 1]}


def noise_theory(run: Run) -> Json:
    noises = np.linspace(0, 0.4, 41)
    return {
        "noises": noises,
        "floors": [dice(noise).floor for noise in noises],
        "flip": 1 / len(run.world.players),
    }


def blank_hunt(run: Run) -> Json:
    """The hunt's tables with their headings and no findings."""
    config = _experiment(run).model.cfg
    patched, writers, sites = [], ["embedding and bias"], []
    for layer in range(config.n_layers):
        parts = [*(head_name((layer, head)) for head in range(config.n_heads)), f"feed-forward {layer}"]
        patched += [f"stream into {layer}", *parts]
        writers += parts
        sites += [{"site": f"after {block} {layer}"} for block in ("attention", "feed-forward")]
    return {
        "positions": POSITIONS,
        "patching": {name: [None] * len(POSITIONS) for name in patched},
        "attribution": dict.fromkeys(writers),
        "subspaces": sites,
    }
