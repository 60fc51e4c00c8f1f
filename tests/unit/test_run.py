"""Settings, changes, edits, undo, and what happens when the numbers stop being finite."""

import numpy as np
import pytest

from unit.helpers import fingerprint, tiny_run
from untaught import Run, UntaughtError
from untaught.streams import stream
from untaught.training.demos import demo_names, find_demo

OUTPUT = "blocks.0.attn.W_O"


def test_a_run_depends_on_its_seed_and_not_on_how_it_is_sliced():
    whole = Run("agreement", seed=5).train(23)
    assert fingerprint(Run("agreement", seed=5).train(1).train(0).train(13).train(9)) == fingerprint(whole)
    assert fingerprint(Run("agreement", seed=6).train(23))["weights"] != fingerprint(whole)["weights"]


def test_training_goes_to_the_end_of_the_lap_and_then_of_the_next():
    run = tiny_run("animals").train(3)
    assert [run.train().step, run.train().step] == [50, 100]


@pytest.mark.parametrize("name", demo_names())
def test_every_default_is_valid(name):
    demo = find_demo(name)
    assert demo.complete({setting.name: setting.default for setting in demo.settings}) == demo.complete({})


def test_settings_may_be_text():
    settings = Run("agreement", trap=" 15% ", heads="2.0", values="Both").settings
    assert settings == {"seed": 1, "trap": 0.15, "heads": 2, "fronted": 0, "values": "both"}
    assert isinstance(settings["heads"], int)


@pytest.mark.parametrize(
    ("demo", "settings", "message"),
    [
        ("chess", {}, "no demo “chess”. Choose from: agreement"),
        ("agreement", {"trap": 15}, "trap must be a number from 0 to 1, not “15”"),
        ("agreement", {"trap": float("nan")}, "trap must be"),
        ("agreement", {"heads": 2.5}, "heads must be a whole number from 1 to 4"),
        ("agreement", {"seed": -1}, "seed must be"),
        ("dice", {"trap": 0}, "dice has no setting “trap”. It has: seed, recipe"),
        ("dice", {"data": "a\nb"}, "takes no data"),
        ("workshop", {"heads": 3}, "one of 1, 2, 4, 8"),
    ],
)
def test_a_bad_setting_is_named(demo, settings, message):
    with pytest.raises(UntaughtError, match=message):
        Run(demo, **settings)


def test_a_change_takes_effect_on_the_next_step():
    changed, plain = Run("agreement").train(3), Run("agreement").train(3)
    changed.change(trap=1)
    assert (changed.current_settings["trap"], changed.settings["trap"]) == (1, 0.5)
    assert fingerprint(changed.train(1))["weights"] != fingerprint(plain.train(1))["weights"]
    with pytest.raises(UntaughtError, match="heads cannot change mid-run"):
        changed.change(heads=2)


def test_a_change_before_training_is_a_setting():
    run = Run("agreement")
    run.change(trap=0.2)
    assert fingerprint(run.train(5)) == fingerprint(Run("agreement", trap=0.2).train(5))


def test_a_slider_dragged_away_and_back_leaves_no_trace():
    run = Run("agreement").train(3)
    for trap in (0.6, 0.9, 0.5):
        run.change(trap=trap)
    assert run.events == []


def test_an_edit_touches_only_its_block():
    run = tiny_run()
    query = run.model.weights["blocks.0.attn.W_Q"]
    expected = query.copy()
    expected[1, 2:5] *= -2  # the second head's columns
    run.edit("blocks.0.attn.W_Q", "scale", -2, rows=(2, 5), columns=(8, 16))
    assert np.array_equal(query, expected)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("W_X", "set", 0), "no weight “W_X”"),
        (("W_E", "add", 0), "set or scale"),
        (("W_E", "set", 0, (0, 21)), "not inside W_E, which is 20 by 32"),
        (("W_E", "set", 0, (3, 3)), "not inside"),
        (("W_E", "set", float("inf")), "needs a number"),
        (("W_E", "set", None), "needs a number"),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(edit, message):
    run = Run("agreement")
    with pytest.raises(UntaughtError, match=message):
        run.edit(*edit)
    assert fingerprint(run) == fingerprint(Run("agreement"))


def test_undo_takes_back_one_edit_at_a_time():
    run, stages = tiny_run().train(5), []
    for edit in [(OUTPUT, "scale", 0.3), ("W_E", "set", 1, (0, 2)), (OUTPUT, "set", 0, (0, 8))]:
        stages.append((fingerprint(run), run.metrics()))
        run.edit(*edit)
        assert run.metrics()["val_loss"] != stages[-1][1]["val_loss"]
    while stages:
        assert run.undoable == len(stages)
        run.undo()
        assert (fingerprint(run), run.metrics()) == stages.pop()
    assert fingerprint(run.train(2)) == fingerprint(tiny_run().train(7))


def test_an_edit_to_a_finished_run_is_scored_on_the_same_examples():
    text = "".join(f"the {a} sees the {b}\n" for a in range(50) for b in range(50))
    run = Run("workshop", data=text, steps=50, width=16, layers=1).train()
    before = run.metrics()
    run.edit("W_E", "scale", 1.000001, (3, 4), (0, 1))
    assert run.metrics() == pytest.approx(before, abs=1e-4)


def test_training_makes_an_edit_permanent():
    run = tiny_run()
    run.edit(OUTPUT, "set", 0)
    before = fingerprint(run.train(1))
    run.undo()
    assert fingerprint(run) == before


def overflowed(run, weight):
    run.edit(weight, "set", 1e38)
    run.edit(weight, "scale", 1e38)
    return run


@pytest.mark.parametrize(("start", "weight"), [(lambda: Run("agreement"), "W_V"), (tiny_run, OUTPUT)])
def test_a_run_that_overflows_stops_says_why_and_recovers(start, weight):
    run = overflowed(start().train(7), weight)
    with pytest.raises(UntaughtError, match=r"Stopped at step 7: .* finite .* An edit .* recover\(\)"):
        run.train(5)
    run.work()
    assert run.step == 7
    run.recover()
    assert run.fault is None
    assert fingerprint(run.train(5)) == fingerprint(start().train(12))


def test_recovering_keeps_the_good_edits_before_the_bad_one():
    run, wanted = (Run("agreement").train(7) for _ in range(2))
    for each in (run, wanted):
        each.edit("W_Q", "scale", 0.5)
    overflowed(run, "W_V").metrics()
    run.recover()
    assert fingerprint(run.train(3)) == fingerprint(wanted.train(3))


def test_measuring_finds_a_fault_and_undo_clears_it():
    run = Run("agreement").train(7)
    history = list(run.history)
    overflowed(run, "W_V").metrics()
    assert "no longer a finite number" in run.fault
    assert run.history == history
    run.undo()
    run.undo()
    assert run.fault is None
    assert fingerprint(run) == fingerprint(Run("agreement").train(7))


def test_a_fault_without_an_edit_goes_back_to_the_last_measurement():
    run = Run("agreement").train(7)
    run.model.W_U[...] = np.inf
    run.work()
    assert "The weights grew too large" in run.fault
    run.recover()
    assert fingerprint(run) == fingerprint(Run("agreement").train(5))


def test_an_overflow_that_training_has_not_met_is_not_taken_for_good_weights():
    run = Run("agreement").train(1)
    for action in ("set", "scale"):
        run.edit("W_E", action, 1e38, rows=(3, 4))  # "is", which no sentence contains
    run.train(1).edit("b_U", "set", 0)
    with pytest.raises(UntaughtError, match="largest weight"):
        run.train()
    run.recover()
    assert fingerprint(run) == fingerprint(Run("agreement").train(1))


def test_a_run_that_has_overflowed_is_not_saved(tmp_path):
    path = tmp_path / "run.npz"
    run = Run("agreement")
    run.save(path)
    good = path.read_bytes()
    with pytest.raises(UntaughtError, match="not finite"):
        overflowed(run, "W_V").save(path)
    assert path.read_bytes() == good
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("seed", "index"), [(0, 0), (7, 300), (2**32 - 1, 1), (3, 2**32), (2**40, 2)])
def test_a_stream_is_numpys_own_for_its_purpose_index_and_seed(seed, index):
    assert stream(seed, "training", index).random() == np.random.default_rng([1, index, seed]).random()


def test_a_stream_refuses_a_seed_that_is_not_whole():
    with pytest.raises(TypeError):
        stream(1.5, "training")
