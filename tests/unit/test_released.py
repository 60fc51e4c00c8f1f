"""What people stored with a release has to open whole in every later one."""

from pathlib import Path

import pytest

import untaught
from untaught.training.link import open_link
from untaught.training.demos import find_demo

RUNS = sorted((Path(__file__).parents[1] / "fixtures/released").glob("*/*.npz"))


@pytest.mark.parametrize("path", RUNS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_released_run_file_and_its_link_open_and_train_on(path):
    run = untaught.load(path)
    opened = open_link(find_demo(path.stem), path.with_suffix(".link").read_text().strip())
    assert opened.problems == []
    assert (opened.run.settings, opened.run.data, opened.step) == (run.settings, run.data, run.step)
    assert opened.run.planned == run.state.events != []

    measured = run.experiment.measure(thorough=False)
    assert measured == pytest.approx({name: run.history[-1][name] for name in measured}, rel=1e-3, abs=0.006)
    assert run.train(1).step == opened.step + 1
