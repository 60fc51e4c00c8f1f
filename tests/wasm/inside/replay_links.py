"""Replay each link of a JSON file. Its last weights and scores go to /scratch, under its name."""

import json
import sys
from pathlib import Path

from support import library

for name, case in json.loads(Path(sys.argv[1]).read_bytes()).items():
    run = library.trained(case["demo"], case["link"])
    weights = run.model.weights
    Path("/scratch", name).write_bytes(b"".join(weights[key].tobytes() for key in sorted(weights)))
    Path("/scratch", f"{name}.json").write_text(json.dumps(run.history[-1]))
