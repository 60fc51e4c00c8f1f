"""Is the head that looks most at the caller also the one that is missed most?"""

import numpy as np

from untaught.basics import Json, Metrics
from untaught.nn import ops
from untaught.nn.hooks import Hook
from untaught.probes.ablation import ablate_heads
from untaught.probes.calling.attention import paid_to_caller
from untaught.probes.parts import all_heads, head_name
from untaught.probes.rerun import Rerun
from untaught.training.language import QUICK_ROUNDS, CallingExperiment
from untaught.worlds.calling import COPIES, VERBS


def compare_rankings(experiment: CallingExperiment) -> Json:
    """How well the model names players; and each head's attention, and what changes when it is zeroed."""
    model, game, rounds = experiment.model, experiment.world, experiment.unseen(QUICK_ROUNDS)
    rerun, layers = Rerun(model, rounds[:, :-1], also=("hook_pattern",)), range(model.cfg.n_layers)
    patterns = [rerun.kept(f"blocks.{layer}.attn.hook_pattern") for layer in layers]
    attention = paid_to_caller(np.stack(patterns, axis=1))
    positions = np.arange(rounds.shape[1] - 1)
    calls, copies = positions[VERBS], positions[COPIES]

    def scores(hooks: list[Hook]) -> Metrics:
        guesses = ops.log_softmax(rerun.logits(hooks, np.concatenate([calls, copies])))
        return game.score_names(rounds, guesses[:, : len(calls)], guesses[:, len(calls) :])

    intact, rows = scores([]), list[Json]()
    for head in all_heads(model):
        without = scores(ablate_heads([head]))
        changes = {name: without[name] - intact[name] for name in intact}
        rows.append({"head": head_name(head), "attention": float(attention[head]), **changes})
    looks, needed = (
        rows[np.argmax([row[key] for row in rows])] for key in ("attention", "caller_probability")
    )
    return {"intact": intact, "heads": rows, "looks": looks, "needed": needed, "agree": looks is needed}
