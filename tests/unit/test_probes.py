"""Each probe, on a model whose circuit was planted."""

import math

import numpy as np
import pytest

from unit.circuits import (
    CALLER,
    CERTAINTY,
    COPY_HEAD,
    GAME,
    PLAYERS,
    RULE_HEAD,
    RULE_NEURONS,
    SUPPRESSION,
    separate_circuit,
)
from untaught import CallingGame, Run, UntaughtError, probes
from untaught.articles.agreement.world import ARE, FIRST_NOUN, IS, is_plural
from untaught.nn.model import checksums
from untaught.nn.writing import Writer, write_all
from untaught.probes.ablation import guesses_without_each_head
from untaught.probes.calling.patching import twin_prompts
from untaught.probes.calling.rankings import compare_rankings
from untaught.probes.calling.rewriting import outcome
from untaught.probes.calling.swapping import swap_caller
from untaught.probes.lens import final_cosines
from untaught.probes.patching import sites
from untaught.probes.rerun import Rerun
from untaught.training.events import read_event
from untaught.vectors import orthonormal

MODEL = separate_circuit()
ROUNDS = GAME.sample(np.random.default_rng(0), 64)
CALLER_SHARE = 1 / (1 + (PLAYERS - 1) * math.exp(SUPPRESSION))
INTACT = {"rule": 1 - PLAYERS * CALLER_SHARE, "copy": 1, "forced": 1, "caller_logit": -SUPPRESSION}
RULE_GONE = {"rule": 0, "copy": 1, "forced": 1, "caller_logit": 0}
FIRST_CHOICE = 1 / (GAME.calls - 1)  # its caller is fixed, so an average over rounds still knows it


def about(expected):
    return pytest.approx(expected, abs=0.01)


def left_by(hooks):
    return probes.behaviour(MODEL, GAME, ROUNDS, hooks)


@pytest.fixture(scope="module")
def means():
    return probes.mean_activations(MODEL, ROUNDS)


def test_behaviour_of_the_intact_circuit():
    assert left_by([]) == about(INTACT)


def test_each_head_takes_only_its_own_skill_with_it():
    assert left_by(probes.ablate_heads([RULE_HEAD])) == about(RULE_GONE)
    without_copy = left_by(probes.ablate_heads([COPY_HEAD]))
    assert without_copy == about(INTACT | {"copy": 0})
    assert left_by(probes.ablate_heads([(1, 0), (1, 1)])) == about(INTACT)


def test_mean_ablation_keeps_only_what_position_gives_away(means):
    left = left_by(probes.ablate_heads([RULE_HEAD], means))
    assert left["rule"] == pytest.approx(FIRST_CHOICE, abs=0.06)
    assert left["copy"] == left["forced"] == 1


def test_head_subsets_tries_every_set_smallest_first():
    tried = dict(probes.head_subsets(MODEL, GAME, ROUNDS[:8]))
    assert [len(removed) for removed in tried] == [0] + [1] * 4 + [2] * 6 + [3] * 4 + [4]
    assert all((left["rule"] < 0.01) == (RULE_HEAD in removed) for removed, left in tried.items())


def test_only_the_copy_head_is_missed_after_a_separator():
    copied = guesses_without_each_head(MODEL, ROUNDS[0, :9])[:, -1, ROUNDS[0, 7]]
    assert (copied > 0.99).tolist() == [True, False, True, True]


def test_attention_on_the_caller():
    assert probes.attention_on_caller(MODEL, ROUNDS)[0] == about([1, 0])
    even = np.mean([1 / (position + 1) for position in range(6, 32, 4)])
    assert probes.attention_on_caller(MODEL, ROUNDS, both_mentions=True)[1] == about([2 * even] * 2)


def test_rankings_part_when_a_head_stares_without_writing():
    experiment = Run("workshop", data=GAME, width=16).experiment
    model = experiment.model = separate_circuit()
    found = compare_rankings(experiment.model, experiment.world, experiment.tested(32))
    assert (found["looks"]["head"], found["needed"]["head"], found["agree"]) == ("L0H0", "L0H0", True)
    assert found["needed"]["caller_probability"] == about(1 / PLAYERS - CALLER_SHARE)

    for name in ("W_Q", "W_K"):
        model.weights[f"blocks.1.attn.{name}"][1] = model.weights[f"blocks.0.attn.{name}"][0]
    model.weights["blocks.0.attn.W_Q"][0] *= 0.15
    found = compare_rankings(experiment.model, experiment.world, experiment.tested(32))
    assert (found["looks"]["head"], found["needed"]["head"], found["agree"]) == ("L1H1", "L0H0", False)


def test_rankings_are_what_whole_passes_give():
    experiment = Run("dice").train(20).experiment
    found = compare_rankings(experiment.model, experiment.world, experiment.tested(32))
    assert len(found["intact"]) == 4
    for head, row in zip(np.ndindex(2, 4), found["heads"], strict=True):
        whole = experiment.measure(False, probes.ablate_heads([head]))
        assert {name: left + row[name] for name, left in found["intact"].items()} == pytest.approx(
            {name: whole[name] for name in found["intact"]}, abs=1e-5
        )


def test_only_the_planted_neurons_have_an_effect():
    effects = dict(probes.neuron_effects(MODEL, GAME, ROUNDS[:4]))
    assert len(effects) == 2 * MODEL.cfg.d_mlp
    assert [neuron for neuron, effect in effects.items() if abs(effect) > 0.01] == RULE_NEURONS
    assert all(effects[neuron] > 0 for neuron in RULE_NEURONS)
    assert left_by(probes.ablate_neurons(RULE_NEURONS)) == about(RULE_GONE)


def test_the_lens_shows_each_write_arriving():
    tokens = ROUNDS[0, :11]
    stages = probes.logit_lens(MODEL, tokens)
    assert list(stages) == ["embedding", "attention 0", "feed-forward 0", "attention 1", "feed-forward 1"]
    caller = [logits[tokens[-2]] for logits in stages.values()]
    assert caller == about([0, 0, CERTAINTY, CERTAINTY, CERTAINTY - SUPPRESSION])
    assert stages["feed-forward 1"] == about(MODEL(tokens)[0, -1])


def test_the_final_vector_points_at_the_copied_name():
    cosines = final_cosines(MODEL, ROUNDS[0, :9])
    assert cosines.argmax() == ROUNDS[0, 7]
    assert cosines.max() == about(math.sqrt(0.5))  # half of each embedding is its counterweight


def test_patching_follows_the_caller_along_the_planted_path():
    shares = probes.patch_caller(MODEL, GAME, ROUNDS)
    path = {"stream into 0": 2, "L0H0": 3, "stream into 1": 3, "feed-forward 1": 3}
    assert len(shares) == 8
    for part, moved in shares.items():
        assert moved == about([float(path.get(part) == at) for at in range(4)]), part


def test_patching_refuses_rounds_that_are_too_short():
    game = CallingGame(GAME.players, 2, GAME.table)
    with pytest.raises(UntaughtError, match="3 calls or more"):
        probes.patch_caller(MODEL, game, game.sample(np.random.default_rng(0), 4))


def test_attribution_names_the_block_that_writes_not_the_head_that_reads():
    parts = probes.attribute_suppression(MODEL, GAME, ROUNDS)
    assert parts == about(dict.fromkeys(parts, 0) | {"feed-forward 1": -SUPPRESSION})


def test_attribution_adds_up_in_a_trained_model(trained_dice):
    arguments = trained_dice.model, trained_dice.world, trained_dice.experiment.draws[:16]
    total = sum(probes.attribute_suppression(*arguments).values())
    assert total == pytest.approx(probes.behaviour(*arguments)["caller_logit"], abs=1e-4)


def test_the_callers_subspace_is_the_planted_one_and_the_rule_needs_it(means):
    point = "blocks.0.hook_resid_mid"
    directions = probes.caller_subspace(MODEL, ROUNDS, point)
    assert np.square(directions[:, CALLER]).sum(axis=1) == about([1] * (PLAYERS - 1))
    left = left_by(probes.project_out(point, directions, means))
    assert left == about(left_by(probes.ablate_heads([RULE_HEAD], means)))


def test_before_attention_the_stream_has_no_caller_subspace():
    assert len(probes.caller_subspace(MODEL, ROUNDS, "blocks.0.hook_resid_pre")) == 0


def test_orthonormal_spans_its_input_and_drops_what_is_redundant():
    vectors = np.random.default_rng(0).normal(size=(3, 8))
    basis = orthonormal(np.vstack([vectors, vectors[0] - vectors[1]]))
    assert basis @ basis.T == pytest.approx(np.eye(3), abs=1e-6)
    assert vectors @ basis.T @ basis == pytest.approx(vectors, abs=1e-5)


def test_swapping_the_caller_moves_the_suppression():
    names = swap_caller(MODEL, GAME, 2)[:, :PLAYERS]
    assert names == about(np.where(np.eye(PLAYERS), CALLER_SHARE, (1 - CALLER_SHARE) / (PLAYERS - 1)))


def test_sampling_plays_a_whole_round():
    writer = Writer(MODEL, ROUNDS[0, :1], np.random.default_rng(0))
    writer.write(GAME.longest, GAME.vocabulary["<EOS>"])
    tokens = writer.tokens
    assert tokens == GAME.rounds_from(np.array([tokens[3::4]]))[0].tolist()


@pytest.mark.parametrize("luck", range(3))
def test_writing_one_text_and_writing_many_pick_alike(trained_dice, luck):
    model, example = trained_dice.model, tuple(trained_dice.experiment.draws[0].tolist())
    one = Writer(model, example[:5], np.random.default_rng(luck)).write(len(example), example[-1])
    many = write_all(model, [example[:5]], len(example), example[-1], np.random.default_rng(luck))
    assert many == [(*example[:5], *one)]


@pytest.mark.parametrize(("read", "ignored", "sign"), [("subject", "near", -1), ("near", "subject", 1)])
def test_influence_goes_to_the_noun_that_the_agreement_model_reads(read, ignored, sign):
    """Wired by hand to attend to the first noun, or to the last, and to repeat its number."""
    run = Run("agreement")
    w, nouns = run.model.weights, np.arange(FIRST_NOUN, 20)
    for weight in w.values():
        weight[...] = 0
    w["W_pos"][:, 0] = w["W_Q"][0, 0, 0] = w["W_V"][0, 2, 0] = 1
    w["W_pos"][:, 1], w["W_K"][0, 1, 0] = sign * 20 * np.arange(10), 1
    w["W_E"][nouns, 1], w["W_E"][nouns, 2] = 400, np.where(is_plural(nouns), 1, -1)
    w["W_U"][0, [IS, ARE]] = -20, 20
    found = probes.noun_influence(run.model, run.experiment.traps)
    expected = {f"{read}_attention": 1, f"{read}_influence": 1, "arcs_tell": 1}
    assert found == about(expected | {f"{ignored}_attention": 0, f"{ignored}_influence": 0})


@pytest.mark.parametrize(
    ("skill", "edges"),
    [
        ("rule", {("embedding", "L0H0"), ("L0H0", "feed-forward 1"), ("feed-forward 1", "read-out")}),
        ("copy", {("embedding", "L0H1"), ("L0H1", "read-out")}),
    ],
)
def test_the_circuit_is_the_planted_edges_and_no_others(skill, edges):
    found = probes.circuit(MODEL, GAME.skill(skill, ROUNDS[:32]), GAME.skill(skill, ROUNDS[32:]))
    assert set(found.edges) == edges
    assert (found.kept, found.possible) == (about(1), 5 + 14 + 7)  # into each layer, and the read-out
    assert found.bare < 0.4


def test_the_general_probes_follow_any_skill():
    copy = GAME.skill("copy", ROUNDS[:16])
    assert probes.score(MODEL, copy)["accuracy"] == 1
    assert all(
        (left["accuracy"] < 0.5) == (COPY_HEAD in removed) for removed, left in probes.subsets(MODEL, copy)
    )
    parts, moved = probes.attribute(MODEL, copy), probes.patch(MODEL, copy)
    assert sum(parts.values()) == about(probes.score(MODEL, copy)["margin"])
    assert max(parts, key=parts.get) == "L0H1"
    assert (moved["L0H1"][-1] > 0.5, moved["L0H0"]) == (True, about([0] * 4))
    assert max(abs(lost) for _, lost in probes.neuron_scores(MODEL, GAME.skill("copy", ROUNDS[:2]))) < 0.01


@pytest.mark.parametrize(
    "point",
    ["hook_resid_pre", "attn.hook_v", "attn.hook_z", "hook_resid_mid", "mlp.hook_post", "hook_resid_post"],
)
@pytest.mark.parametrize("layer", [0, 1])
def test_a_rerun_gives_what_a_whole_pass_does(trained_dice, layer, point):
    model, tokens = trained_dice.model, trained_dice.experiment.draws[:10, :-1]
    hooks = [(f"blocks.{layer}.{point}", lambda values, hook: values[..., ::-1])]
    expected = model.run_with_hooks(tokens, hooks)[:, 6::4]
    assert Rerun(model, tokens).logits(hooks)[:, 6::4] == pytest.approx(expected, abs=1e-4)


def test_neuron_scores_are_what_whole_passes_give(trained_dice):
    model, rounds = trained_dice.model, trained_dice.experiment.draws[:4]
    skill = trained_dice.world.skill("copy", rounds)
    means, lost = probes.mean_activations(model, rounds), dict(probes.neuron_scores(model, skill))
    for layer in (0, 1):
        neuron = max((each for each in lost if each[0] == layer), key=lambda each: abs(lost[each]))
        left = probes.score(model, skill, probes.ablate_neurons([neuron], means))["margin"]
        assert lost[neuron] == pytest.approx(probes.score(model, skill)["margin"] - left, rel=1e-2)


def test_patching_is_the_mean_over_rounds_though_two_donors_share_a_twin(trained_dice):
    model, game = trained_dice.model, trained_dice.world
    callees = np.full((2, game.calls), 4)
    callees[0, 1] = 3
    rounds = game.rounds_from(callees).repeat(25, axis=0)
    donor, twin = twin_prompts(game, rounds)
    assert (twin == twin[0]).all()
    each, cache = np.arange(len(rounds)), model.trace(donor)[1]

    def preference(logits):
        return (logits[each, -1, twin[:, -2]] - logits[each, -1, donor[:, -2]]).mean()

    found, start = probes.patch_caller(model, game, rounds), preference(model(twin))
    for site in sites(model):
        moved = preference(model.run_with_hooks(twin, site.transplant(cache, each, each, -1))) - start
        assert found[site.name][-1] == pytest.approx(moved / (preference(model(donor)) - start), abs=1e-3)


def test_a_heads_tables_show_what_it_was_wired_to_write():
    assert probes.ov_table(MODEL, COPY_HEAD, range(PLAYERS)).argmax(axis=1).tolist() == list(range(PLAYERS))
    assert probes.qk_table(MODEL, (1, 0)).shape == (len(GAME.vocabulary),) * 2


def test_the_rule_is_read_rewritten_shared_and_undone(trained_dice):
    run, seats = Run.from_bytes(trained_dice.to_bytes()), np.arange(10)
    assert (probes.rule_table(run.model, run.world).argmin(axis=1) == seats).sum() >= 9
    avoid = [3, 5, 7, 9, 1, 0, 2, 4, 6, 8]
    probes.rewrite_rule(run, [None] * 10)
    probes.rewrite_rule(run, avoid)
    (rewrite,) = run.events
    assert read_event(str(rewrite)) == rewrite
    assert (probes.rule_table(run.model, run.world).argmin(axis=1) == avoid).sum() >= 8
    assert outcome(run.model, run.world, run.experiment.draws[:64], rewrite).obeyed >= 8
    for undone in (Run.from_bytes(run.to_bytes()), run):
        undone.undo()
        assert checksums(undone.weights) == checksums(trained_dice.weights)
    with pytest.raises(UntaughtError, match="a seat from 0 to 9"):
        probes.rewrite_rule(run, [1, 2])
