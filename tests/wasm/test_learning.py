"""What the browser's arithmetic learns, in runs that are too long to wait for in a page."""

import json


def test_noise_past_a_tenth_turns_the_top_guess(in_pyodide, tmp_path):
    (tmp_path / "links.json").write_text(json.dumps({"noisy": {"demo": "noisy-dice", "link": "noise=0.25"}}))
    in_pyodide("replay_links.py", "/scratch/links.json")
    scores = json.loads((tmp_path / "noisy.json").read_bytes())
    assert scores["self_call_rate"] > 0.95
    assert scores["rule_accuracy"] < 0.15
    assert scores["val_loss"] - scores["floor"] < 0.015
