"""Is the head that looks most at the caller also the one that is missed most?"""

from untaught.basics import Json
from untaught.probes.ablation import ablate_heads, all_heads, head_name
from untaught.probes.attention import attention_on_caller
from untaught.training.language import QUICK_ROUNDS, CallingExperiment, LanguageExperiment


def removal_effects(experiment: LanguageExperiment) -> tuple[Json, list[Json]]:
    """The intact model's scores, and how each changes when one head at a time is zeroed."""
    intact = experiment.measure(False)
    rows = []
    for head in all_heads(experiment.model):
        without = experiment.measure(False, ablate_heads([head]))
        rows.append({"head": head_name(head), **{name: without[name] - intact[name] for name in intact}})
    return intact, rows


def compare_rankings(experiment: CallingExperiment) -> Json:
    intact, rows = removal_effects(experiment)
    attention = attention_on_caller(experiment.model, experiment.held_out[:QUICK_ROUNDS])
    for row, paid in zip(rows, attention.ravel().tolist(), strict=True):
        row["attention"] = paid
    looks, needed = (max(rows, key=lambda row: row[key]) for key in ("attention", "caller_probability"))
    return {"intact": intact, "heads": rows, "looks": looks, "needed": needed, "agree": looks is needed}
