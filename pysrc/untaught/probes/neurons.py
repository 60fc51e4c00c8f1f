"""Which feed-forward neurons hold the caller's logit down?"""

from collections.abc import Iterable, Iterator
from itertools import product

from untaught.basics import Array
from untaught.nn.model import Cache, Hook
from untaught.nn.transformer import Transformer
from untaught.probes.ablation import Part, mean_activations, silence
from untaught.probes.behaviour import behaviour
from untaught.worlds.calling import CallingGame


def ablate_neurons(neurons: Iterable[Part], means: Cache | None = None) -> list[Hook]:
    """Hooks that silence (layer, neuron) pairs: to zero, or to `mean_activations` if given."""
    return silence("mlp.hook_post", neurons, means)


def neuron_effects(model: Transformer, game: CallingGame, rounds: Array) -> Iterator[tuple[Part, float]]:
    """Each neuron, and how far the caller's logit rises when that neuron alone is held at its mean."""
    means, intact = mean_activations(model, rounds), behaviour(model, game, rounds)["caller_logit"]
    for neuron in product(range(model.cfg.n_layers), range(model.cfg.d_mlp)):
        yield neuron, behaviour(model, game, rounds, ablate_neurons([neuron], means))["caller_logit"] - intact
