"""Where is the rule? Search on one set of rounds, then put each finding to rounds the search never saw."""

from collections import deque
from collections.abc import Iterator, Sequence

from untaught.basics import Job, Json, Metrics
from untaught.nn.model import Hook
from untaught.nn.transformer import Transformer
from untaught.probes import findings
from untaught.probes.ablation import ablate_heads, all_heads, head_name, head_subsets, mean_activations
from untaught.probes.attribution import attribute_suppression
from untaught.probes.behaviour import behaviour
from untaught.probes.neurons import ablate_neurons, neuron_effects
from untaught.probes.patching import patch_caller
from untaught.probes.subspace import caller_subspace, orthonormal, project_out
from untaught.training.experiment import stream
from untaught.worlds.calling import CallingGame

SEARCH_ROUNDS, SWEEP_ROUNDS, FRESH_ROUNDS = 64, 24, 200
SHORTLIST = 4


class _Hunt:
    def __init__(self, model: Transformer, game: CallingGame, seed: int) -> None:
        self.model, self.game, self.rng = model, game, stream(seed, "search")
        self.rounds = game.sample(self.rng, SEARCH_ROUNDS)
        self.few = self.rounds[:SWEEP_ROUNDS]  # for the sweeps that try hundreds of things
        self.fresh = game.sample(stream(seed, "confirmation"), FRESH_ROUNDS)
        self.means = mean_activations(model, self.rounds)
        self.searched_intact = behaviour(model, game, self.few)
        self.intact = behaviour(model, game, self.fresh)
        self.found: Json = {"intact": self.intact}

    def search(self, hooks: Sequence[Hook]) -> Json:
        return self._judge(behaviour(self.model, self.game, self.few, hooks))

    def confirm(self, hooks: Sequence[Hook]) -> Json:
        return findings.judge(behaviour(self.model, self.game, self.fresh, hooks), self.intact)

    def _judge(self, left: Metrics) -> Json:
        return findings.judge(left, self.searched_intact)

    def heads(self) -> Iterator[float]:
        heads = all_heads(self.model)
        self.found["subsets"], self.found["smallest"] = {}, {}
        for done, (mode, means) in enumerate((("zero", None), ("mean", self.means))):
            tried = []
            points = self.found["subsets"][mode] = []
            for removed, left in head_subsets(self.model, self.game, self.few, means):
                points.append({"removed": [head_name(head) for head in removed], **self._judge(left)})
                tried.append((removed, points[-1]))
                yield (done + len(tried) / 2 ** len(heads)) / 2
            smallest = {}
            for goal in ("broken", "clean", "kept"):
                # To keep the rule with the fewest heads is to remove the most.
                sign = -1 if goal == "kept" else 1
                meets = sorted(
                    (t for t in tried if t[1][goal]), key=lambda t: (sign * len(t[0]), sign * t[1]["rule"])
                )
                best = [removed for removed, _ in meets if len(removed) == len(meets[0][0])]
                smallest[goal] = [
                    {
                        "heads": [head_name(head) for head in heads if (head in removed) != (goal == "kept")],
                        "ties": len(best),
                        **self.confirm(ablate_heads(removed, means)),
                    }
                    for removed in best[:SHORTLIST]
                ]
                yield (done + 1) / 2
            self.found["smallest"][mode] = smallest

    def neurons(self) -> Iterator[float]:
        effects, total = {}, self.model.cfg.n_layers * self.model.cfg.d_mlp
        for neuron, effect in neuron_effects(self.model, self.game, self.few):
            effects[neuron] = effect
            yield 0.9 * len(effects) / total
        ranked = sorted(effects, key=lambda neuron: -effects[neuron])
        shuffled = [ranked[i] for i in self.rng.permutation(total)]
        curve = []
        for count in (2**power for power in range(total.bit_length())):
            hooks = ablate_neurons(ranked[:count], self.means)
            control = self.confirm(ablate_neurons(shuffled[:count], self.means))
            curve.append(
                {"count": count, "searched": self.search(hooks), "control": control, **self.confirm(hooks)}
            )
            yield 0.9 + 0.1 * len(curve) / total.bit_length()
        top = [{"name": f"L{layer}N{index}", "effect": effects[layer, index]} for layer, index in ranked[:8]]
        self.found["neurons"] = {"top": top, "curve": curve, "total": total}

    def traces(self) -> Iterator[float]:
        searched, fresh = {}, {}
        for done, (name, probe) in enumerate(
            (("patching", patch_caller), ("attribution", attribute_suppression))
        ):
            searched[name] = probe(self.model, self.game, self.rounds)
            yield (done + 0.5) / 2
            fresh[name] = probe(self.model, self.game, self.fresh[:SEARCH_ROUNDS])
            yield (done + 1) / 2
        self.found |= {**fresh, "searched": searched}

    def subspaces(self) -> Iterator[float]:
        sites, layers = [], self.model.cfg.n_layers
        for layer in range(layers):
            for hook, block in (("mid", "attention"), ("post", "feed-forward")):
                point = f"blocks.{layer}.hook_resid_{hook}"
                directions = caller_subspace(self.model, self.rounds, point)
                hooks = project_out(point, directions, self.means)
                random = (
                    orthonormal(self.rng.normal(size=directions.shape)) if len(directions) else directions
                )
                control = self.confirm(project_out(point, random, self.means))
                site = {
                    "site": f"after {block} {layer}",
                    "size": len(directions),
                    "searched": self.search(hooks),
                }
                sites.append({**site, "control": control, **self.confirm(hooks)})
                yield len(sites) / (2 * layers)
        self.found["subspaces"] = sites


def hunt_in_steps(model: Transformer, game: CallingGame, seed: int) -> Job:
    search = _Hunt(model, game, seed)
    if findings.has_rule(search.intact):
        done = 0.0
        for stage, share in (
            (search.heads, 0.45),
            (search.neurons, 0.43),
            (search.traces, 0.06),
            (search.subspaces, 0.06),
        ):
            for within in stage():
                yield done + share * within, search.found
            done += share
    yield 1, search.found | findings.summarise(search.found)


def hunt(model: Transformer, game: CallingGame, seed: int = 0) -> Json:
    """Run every probe. `summary` is a list of sentences; `pinned` says whether the rule was isolated."""
    return deque(hunt_in_steps(model, game, seed), maxlen=1)[0][1]
