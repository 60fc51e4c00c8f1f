"""The hunt finds what was planted, and claims nothing when the rule cannot be isolated."""

import copy
import json

import numpy as np
import pytest

from unit.circuits import GAME, RULE_NEURONS, entangled_circuit, separate_circuit
from untaught import Run, probes
from untaught.probes.calling import findings
from untaught.probes.calling.hunt import hunting


@pytest.fixture(scope="module")
def reports():
    def recorded():
        found.append((yield from hunting(separate_circuit(), GAME, 0)))

    found = []
    return list(recorded()), found[0]


@pytest.fixture
def found(reports):
    return reports[1]


def test_progress_rises_to_one_and_the_findings_are_plain_data(reports, found):
    progress = reports[0]
    assert np.diff(progress).min() > -1e-9
    assert np.diff(progress).max() < 0.05
    assert progress[-1] == pytest.approx(1)
    assert json.loads(json.dumps(found, allow_nan=False)) == found


@pytest.mark.parametrize("mode", ["zero", "mean"])
def test_the_planted_head_is_the_smallest_set_that_breaks_or_keeps_the_rule(found, mode):
    assert len(found["subsets"][mode]) == 16
    for goal in ("broken", "clean", "kept"):
        (best,) = found["smallest"][mode][goal]
        assert (best["heads"], best[goal]) == (["L0H0"], True)


def test_the_planted_neurons_come_top_and_random_ones_do_nothing(found):
    top, curve = found["neurons"]["top"], found["neurons"]["curve"]
    assert {each["name"] for each in top[:4]} == {f"L{layer}N{index}" for layer, index in RULE_NEURONS}
    assert [(point["count"], point["clean"]) for point in curve[:3]] == [(1, False), (2, False), (4, True)]
    assert curve[2]["control"]["kept"]


def test_the_summary_names_the_planted_circuit(found):
    verdict, *details = found["summary"]
    assert found["pinned"]
    assert "It is enough to remove L0H0, or else 4 of the 384 neurons." in verdict
    assert details[-1].startswith("Flattening the caller’s 3 directions")
    assert any("patching L0H0 at “chiama” moves the most: 100%" in line for line in details)
    assert any("comes from feed-forward 1: −4.00, of −4.00 in all" in line for line in details)


def test_what_fresh_rounds_do_not_confirm_is_not_claimed(found):
    doubted = copy.deepcopy(found)
    heads = [smallest["clean"][0] for smallest in doubted["smallest"].values()]
    for result in (*heads, *doubted["neurons"]["curve"]):
        result["clean"] = False
    summary = findings.summarise(doubted)
    assert any(site["clean"] for site in doubted["subspaces"])  # which alone is no find
    assert not summary["pinned"]
    assert "not confirmed" in summary["summary"][1]


def test_breaking_the_copy_too_does_not_count_as_finding_the_rule():
    found = probes.hunt(entangled_circuit(), GAME)
    assert found["intact"]["rule"] > 0.9
    assert found["intact"]["copy"] == found["intact"]["forced"] == 1
    assert found["smallest"]["zero"]["broken"][0]["heads"] == ["L0H0"]
    assert not found["pinned"]
    assert "could not be pinned down" in found["summary"][0]
    assert "damaged something else too" in found["summary"][1]


def test_an_untrained_model_has_no_rule_to_hunt():
    run = Run("dice")
    found = probes.hunt(run.model, run.world)
    assert not found["pinned"]
    assert "does not avoid the caller strongly enough" in found["summary"][0]


def test_a_model_that_is_not_finite_has_no_rule_to_hunt():
    model = separate_circuit()
    model.W_E[...] = np.nan
    assert not probes.hunt(model, GAME)["pinned"]
