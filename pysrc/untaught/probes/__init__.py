"""Questions to put to a trained model, one file a question."""

from untaught.probes.ablation import ablate_heads, head_subsets, mean_activations
from untaught.probes.attention import attention_on_caller
from untaught.probes.attribution import attribute_suppression
from untaught.probes.behaviour import behaviour
from untaught.probes.hunt import hunt
from untaught.probes.influence import noun_influence
from untaught.probes.lens import logit_lens
from untaught.probes.neurons import ablate_neurons, neuron_effects
from untaught.probes.patching import patch_caller
from untaught.probes.subspace import caller_subspace, project_out

__all__ = [
    "ablate_heads",
    "ablate_neurons",
    "attention_on_caller",
    "attribute_suppression",
    "behaviour",
    "caller_subspace",
    "head_subsets",
    "hunt",
    "logit_lens",
    "mean_activations",
    "neuron_effects",
    "noun_influence",
    "patch_caller",
    "project_out",
]
