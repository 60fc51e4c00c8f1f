"""Run a Python script on the browser's own runtime, and so in its arithmetic, under Node."""

import json
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from untaught.publish.downloads import node_modules
from untaught.publish.places import SITE
from untaught.publish.runtime import runtime_parts
from untaught.publish.tools import find

# Under Node, Pyodide reads these two from files and does not fetch them.
_AS_PYODIDE_NAMES_THEM = {"interpreter": "pyodide.asm.wasm", "stdlib": "python_stdlib.zip"}


def run_script(
    script: Path, args: Sequence[str], mounts: Mapping[str, Path], guests: list[str] | None = None
) -> subprocess.CompletedProcess[str]:
    """`mounts` are folders of this machine, by where the script finds them."""
    parts = runtime_parts(guests)
    with tempfile.TemporaryDirectory() as scratch:
        archives = {role: Path(scratch, _AS_PYODIDE_NAMES_THEM.get(role, role)) for role in parts}
        for role, path in archives.items():
            path.write_bytes(parts[role])
        job = {
            "stock": node_modules() / "pyodide",
            "archives": archives,
            "scratch": scratch,
            "mounts": mounts,
        }
        command = [
            find("node"),
            str(SITE / "tools/python.js"),
            json.dumps(job | {"script": script, "args": args}, default=str),
        ]
        return subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
        )
