"""Where does the caller's identity travel? Swap one activation between two rounds and see what follows it."""

from typing import Any

import numpy as np

from untaught.basics import Array, UntaughtError
from untaught.nn.transformer import Transformer
from untaught.probes.ablation import head_name
from untaught.worlds.calling import CallingGame

PATCHED_CALL = 2
POSITIONS = ("named", "<SEP>", "caller", "chiama")  # all that can differ between the two rounds


def twin_prompts(game: CallingGame, rounds: Array) -> tuple[Array, Array]:
    """Prompts ending `X <SEP> X chiama`, and the same with the next player who could have been called."""
    if game.calls <= PATCHED_CALL:
        raise UntaughtError(f"Patching needs rounds of {PATCHED_CALL + 1} calls or more.")
    donor = rounds[:, : 4 * PATCHED_CALL + 3]
    other = (donor[:, -2] + 1) % len(game.players)
    other = np.where(other == donor[:, -6], (other + 1) % len(game.players), other)
    twin = donor.copy()
    twin[:, -2] = twin[:, -4] = other
    return donor, twin


def patch_caller(model: Transformer, game: CallingGame, rounds: Array) -> dict[str, list[float]]:
    """For each part and each of the last four positions, the share of the avoidance that moves with it.

    1 means that the twin now avoids the donor's caller instead of its own; 0, that nothing changed.
    """
    donor, twin = twin_prompts(game, rounds)
    donor_logits, cache = model.run_with_cache(donor)
    each = np.arange(len(donor))

    def preference(logits: Array) -> float:
        return float((logits[each, -1, twin[:, -2]] - logits[each, -1, donor[:, -2]]).mean())

    start = preference(model(twin))
    span = preference(donor_logits) - start

    def moved(point: str, *where: int) -> float:
        def transplant(activation: Array, hook: Any) -> None:
            index: tuple[slice | int, ...] = (slice(None), *where)
            activation[index] = cache[point][index]

        return (preference(model.run_with_hooks(twin, [(point, transplant)])) - start) / span if span else 0.0

    shares, positions = {}, range(-len(POSITIONS), 0)
    for layer in range(model.cfg.n_layers):
        block = f"blocks.{layer}"
        shares[f"stream into {layer}"] = [moved(f"{block}.hook_resid_pre", at) for at in positions]
        for head in range(model.cfg.n_heads):
            shares[head_name((layer, head))] = [moved(f"{block}.attn.hook_z", at, head) for at in positions]
        shares[f"feed-forward {layer}"] = [moved(f"{block}.hook_mlp_out", at) for at in positions]
    return shares
