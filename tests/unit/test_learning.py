"""The recipes teach what the articles say they do. Seeds are the default, or consecutive from it."""

import numpy as np
import pytest

import untaught
from unit.helpers import tiny_run
from untaught import Run
from untaught.probes.calling.swapping import swap_caller
from untaught.training.recipes import MUON


def test_agreement_clicks_on_consecutive_seeds():
    results = [untaught.train("agreement", seed=seed).metrics() for seed in range(1, 9)]
    assert [(each["ordinary_accuracy"], each["trap_accuracy"]) for each in results] == [(1, 1)] * 8
    assert all(0 < each["plateau_end"] < each["click"] <= 3_200 for each in results)
    assert np.median([each["subject_attention"] for each in results]) >= 0.95


def test_without_traps_only_ordinary_sentences_are_sure_to_be_learned():
    results = [untaught.train("agreement", seed=seed, trap=0).metrics() for seed in range(1, 4)]
    assert [each["ordinary_accuracy"] for each in results] == [1, 1, 1]
    assert min(each["trap_accuracy"] for each in results) < 0.95


def test_untrained_attention_is_spread_evenly():
    metrics = Run("agreement").metrics()
    assert 0.12 < metrics["subject_attention"] < 0.14
    assert (metrics["examples"], metrics["click"]) == (0, None)


def test_three_thousand_steps_stay_finite_with_attention_summing_to_one():
    run = Run("agreement")
    while run.step < 3_000:
        cache = run.train(100).model.run_with_cache(run.experiment.traps.tokens)[1]
        assert np.abs(cache["blocks.0.attn.hook_pattern"].sum(axis=-1) - 1).max() < 1e-5
        assert all(np.isfinite(weight).all() for weight in run.model.weights.values())


def test_the_click_and_the_plateau_follow_their_definitions():
    curves = [(0.5, 0.5), (0.7, 0.7), (0.7, 0.5), (1, 0.94), (0.95, 0.95), (0.5, 0.5), (1, 1)]
    history = [
        {"examples": 80 * i, "ordinary_accuracy": ordinary, "trap_accuracy": trap}
        for i, (ordinary, trap) in enumerate(curves)
    ]
    assert Run("agreement").experiment.milestones(history) == {"click": 320, "plateau_end": 160}


def test_clockwork_is_learned_by_position(trained_clockwork):
    model, game = trained_clockwork.model, trained_clockwork.world
    assert trained_clockwork.metrics()["val_loss"] < 0.002
    assert game.vocabulary.decode(swap_caller(model, game, 0).argmax(axis=1)) == ["Paolo"] * 5


def test_dice_reaches_the_floor_and_keeps_the_rule(trained_dice):
    metrics = trained_dice.metrics()
    assert (metrics["examples"], metrics["held_out"]) == (3_200, 1_000)
    assert metrics["floor"] < metrics["val_loss"] <= 0.514
    assert metrics["rule_accuracy"] == pytest.approx(1, abs=5e-4)
    names = swap_caller(trained_dice.model, trained_dice.world, 2)[:, :10]
    assert names.argmin(axis=1).tolist() == list(range(10))


def test_minimal_pairs_are_learned_where_counting_fails():
    metrics = tiny_run("pairs", layers=2, width=32, steps=200).train().metrics()
    assert min(metrics["pair_accuracy:ordinary"], metrics["pair_accuracy:trap"]) >= 0.95
    assert metrics["baseline_pair_accuracy"] < 0.7


def test_the_rate_warms_up_holds_and_cools_down():
    scales = [MUON.rate_scale(step) for step in (0, 19, 240, 320, 399, 500)]
    assert scales == pytest.approx([1 / 20, 1, 1, 0.5, 1 / 160, 0.25])
