"""Replay each link of a JSON file, and write the weights that it ends on to /scratch, under its name."""

import json
import sys
from pathlib import Path

from untaught.training.demos import find_demo
from untaught.training.link import open_link

for name, case in json.loads(Path(sys.argv[1]).read_bytes()).items():
    opened = open_link(find_demo(case["demo"]), case["link"])
    assert not opened.problems, (name, opened.problems)
    weights = opened.run.train(opened.step).model.weights
    Path("/scratch", name).write_bytes(b"".join(weights[key].tobytes() for key in sorted(weights)))
