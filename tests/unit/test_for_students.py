"""Sweeps, readable results and words as input."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import untaught
from unit.helpers import fingerprint
from untaught import Setting, UntaughtError, World, probes, progress


def sums(rng):
    a, b = rng.integers(3, size=2)
    return [a, "+", b, "=", a + b]


DEMO = untaught.demo(World(sums, answer="="), [Setting("layers", "Layers", 1, 1, 2)], width=16, steps=10)


@pytest.fixture(scope="module")
def run():
    return untaught.train(DEMO)


def test_a_sweep_is_every_combination_with_a_colour_and_a_band_for_each_setting():
    found = untaught.sweep(DEMO, seeds=2, layers=[1, 2])
    assert fingerprint(found.runs[-1]) == fingerprint(untaught.train(DEMO, seed=2, layers=2))
    ends = pd.DataFrame(found.records).query("step == 10")
    assert sorted(zip(ends.layers, ends.seed, strict=True)) == [(1, 1), (1, 2), (2, 1), (2, 2)]
    picture = ElementTree.fromstring(found.plot("val_loss").svg)
    assert len({band.get("fill") for band in picture.findall("{*}polygon")}) == 2
    assert {"layers=1", "layers=2"} <= {text.text for text in picture.findall("{*}text")}
    with pytest.raises(UntaughtError, match="no setting “depth”"):
        untaught.sweep(DEMO, depth=[1])


def test_ten_curves_have_ten_entries_within_the_picture():
    picture = ElementTree.fromstring(untaught.plot({f"curve number {n}": [n, 1] for n in range(10)}).svg)
    entries = [text for text in picture.findall("{*}text") if str(text.text).startswith("curve")]
    assert len({text.get("fill") for text in entries}) == 10
    assert all(
        float(text.get("x")) + 90 < 520 and float(text.get("y")) < float(picture.get("height"))
        for text in entries
    )


def test_words_do_wherever_token_numbers_do(run):
    model, world = run.model, run.world
    numbers = np.array([world.encode(["1", "+", "2", "=", "3"]), world.encode(["0", "+", "0", "=", "0"])])
    wanted = probes.score(model, world.skill("answer", numbers))
    for examples in (["1 + 2 = 3", "0 + 0 = 0"], [[1, "+", 2, "=", 3], ["0", "+", "0", "=", "0"]]):
        assert probes.score(model, world.skill("answer", examples)) == wanted
        assert np.array_equal(
            probes.mean_activations(model, examples)["z", 0], probes.mean_activations(model, numbers)["z", 0]
        )
    assert (
        len(world.skill("answer", "1 + 2 = 3")) == len(world.skill("answer", ["1", "+", "2", "=", "3"])) == 1
    )
    for given in ("1 + 2", ["1", "+", "2"], ["1 + 2"]):
        assert np.array_equal(model(given), model(numbers[0, :4]))
    assert np.array_equal(
        probes.ov_table(model, (0, 0), ["1", "2"]), probes.ov_table(model, (0, 0), numbers[0, [1, 3]])
    )


def test_results_can_be_read_as_they_stand(run):
    model, skill = run.model, run.world.skill("answer", ["1 + 2 = 3", "0 + 1 = 1"])
    table, sets = probes.qk_table(model, (0, 0), "+ ="), probes.subsets(model, skill)
    shown = [
        model,
        skill,
        table,
        sets,
        probes.circuit(model, skill),
        probes.logit_lens(model, "1 + 2 ="),
        probes.attribute(model, skill),
    ]
    for each in shown:
        assert not re.search(r"0x|array\(|np\.float|\{", repr(each)), each
    assert repr(table).split()[:2] == ["+", "="]
    assert ">+<" in table._repr_svg_()
    assert type(table * 2) is type(table[0]) is np.ndarray
    assert len(list(sets)) == 16


def test_long_training_shows_its_progress_only_to_a_watcher(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    for is_watched in (False, True):
        monkeypatch.setattr(progress, "is_watched", lambda answer=is_watched: answer)
        untaught.train(DEMO)
        assert ("Training: " in capsys.readouterr().out) == is_watched
