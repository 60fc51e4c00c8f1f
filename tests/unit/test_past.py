"""`run.at`, and weights that are changed behind the run's back."""

import numpy as np
import pytest

from unit.helpers import TINY, eventful_run, fingerprint, tiny_eventful_run, tiny_run
from untaught import Run, UntaughtError
from untaught.basics import finish
from untaught.nn import ops
from untaught.nn.model import checksums
from untaught.streams import stream
from untaught.training import timeline
from untaught.training.link import open_link, write_link


def replayed(run, step):
    again = open_link(run.definition, write_link(run)).run
    return again.train(step).now()


@pytest.mark.parametrize("make", [eventful_run, lambda: tiny_eventful_run("animals").train(9)])
@pytest.mark.parametrize("reopened", [False, True])
def test_every_moment_is_what_training_that_far_gives(make, reopened, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_BYTES", 1)  # so that most moments have to be replayed
    run = Run.from_bytes(make().to_bytes()) if reopened else make()
    before = fingerprint(run)
    for step in (run.step, 13, 0, 7, 4, 5, 14):
        moment, expected = run.at(step), replayed(run, step)
        assert (moment.step, checksums(moment.model.weights), moment.exact) == (
            step,
            checksums(expected.model.weights),
            True,
        )
        assert moment.metrics() == expected.metrics()
    assert fingerprint(run) == before


def test_a_snapshot_cannot_change():
    run = tiny_run().train(4)
    moment = run.at(4)
    weights, scores = moment.model.W_E.copy(), moment.metrics()
    run.edit("W_E", "set", 0)
    run.train(3)
    assert np.array_equal(moment.model.W_E, weights)
    assert moment.metrics() == scores
    with pytest.raises(ValueError, match="read-only"):
        moment.model.W_E[0] = 0
    with pytest.raises(UntaughtError, match="cannot change"):
        moment.model.W_E = 0
    with pytest.raises(UntaughtError, match="from 0 to 7"):
        run.at(8)


def test_checkpoints_thin_out_and_keep_to_their_room(monkeypatch):
    size = Run("agreement").timeline.latest.size
    monkeypatch.setattr(timeline, "MOST_BYTES", 8 * size)
    assert sorted(Run("agreement").train(125).timeline.checkpoints) == [
        0,
        20,
        40,
        60,
        80,
        100,
        120,
        125,
    ]


def test_a_past_that_was_trained_in_other_arithmetic_is_not_called_exact():
    run = Run("agreement").train(9)
    run.gradient_norms[5] *= 1 + 1e-7
    assert (run.at(4).exact, run.at(7).exact) == (True, False)


def zero_in_place(model):
    model.weights["W_Q"][...] = 0


def zero_by_key(model):
    model.weights["W_Q"] = np.zeros(model.W_Q.shape)


def zero_by_name(model):
    model.W_Q = np.zeros(model.W_Q.shape)


@pytest.mark.parametrize("change", [zero_in_place, zero_by_key, zero_by_name])
def test_weights_that_are_set_by_hand_are_scored_saved_and_owned_up_to(trained_agreement, change):
    run = Run.from_bytes(trained_agreement.to_bytes())
    change(run.model)
    reopened = Run.from_bytes(run.to_bytes())
    assert reopened.metrics() == run.metrics()
    assert reopened.metrics()["trap_accuracy"] < 0.9
    assert "edited" in repr(reopened)
    with pytest.raises(UntaughtError, match="set by hand"):
        write_link(reopened)
    assert fingerprint(reopened.train(7)) == fingerprint(run.train(7))
    assert not reopened.at(300).model.W_Q.any()
    assert reopened.at(302).exact


def test_the_last_scoring_comes_in_slices_and_can_be_saved_halfway():
    run = tiny_run().train(49)
    slices = 0
    while run.step < 50 or slices < 3:
        run.work()
        slices += 1
    assert run.owes_record
    assert fingerprint(Run.from_bytes(run.to_bytes()).train(0)) == fingerprint(tiny_run().train())


@pytest.mark.parametrize("preset", ["teams", "animals"])
@pytest.mark.parametrize("temperature", [0, 1])
def test_generating_is_drawing_one_token_at_a_time(preset, temperature):
    run = tiny_run(preset).train(20)
    world, tokens = run.world, list(run.world.read(""))
    rng = stream(3, "display")
    while tokens[-1] != world.vocabulary["<EOS>"] and len(tokens) < world.longest:
        chances = ops.softmax(run.model(tokens)[0, -1])
        tokens.append(int(chances.cumsum().searchsorted(rng.random()) if temperature else chances.argmax()))
    assert run.generate(temperature=temperature, seed=3) == world.spell(tokens)


def test_generating_keeps_its_prefix_and_names_bad_arguments():
    run = Run("workshop", data="\n".join(["anna", "bob", "cleo", "dan", "eve", "flo"]), **TINY)
    assert run.generate("An").startswith("an")
    for mistake in ({"temperature": -1}, {"seed": 0.5}, {"prefix": "zz"}):
        with pytest.raises(UntaughtError):
            run.generate(**mistake)
    with pytest.raises(TypeError, match="positional"):
        run.generate("An", 20)
    with pytest.raises(UntaughtError, match="only fills in a blank"):
        Run("agreement").generate()


def test_a_hand_edit_between_checkpoints_can_be_undone():
    run, untouched = (Run("agreement").train(7) for _ in range(2))
    run.model.W_E[0] = 0
    run.undo()
    assert run.train(3).model.W_E.tobytes() == untouched.train(3).model.W_E.tobytes()


def test_a_score_of_earlier_weights_is_not_passed_off_as_of_these():
    run = Run("workshop", data="S -> 'a' 'b' | 'c' 'd'", steps=50, width=16, layers=1, rate=0.03).train()
    assert finish(run.now().scoring(False))["accepted_share"] > 0.5
    run.edit("W_E", "set", 0)
    assert "accepted_share" not in finish(run.now().scoring(False))
    assert run.metrics()["accepted_share"] < 0.5
