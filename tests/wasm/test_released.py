"""Whole runs, recorded with each release, replay to the same bits in the browser's arithmetic."""

import hashlib
import json
from pathlib import Path

import pytest

from untaught.training.experiment import VERSION

RELEASED = Path(__file__).parents[1] / "fixtures/released"


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_released_links_replay_to_their_recorded_weights(in_pyodide, tmp_path, version):
    cases = json.loads((RELEASED / f"{version}/whole-runs.json").read_bytes())
    in_pyodide("replay_links.py", f"/tests/fixtures/released/{version}/whole-runs.json")
    reached = {name: hashlib.sha256((tmp_path / name).read_bytes()).hexdigest() for name in cases}
    assert reached == {name: case["sha256"] for name, case in cases.items()}
