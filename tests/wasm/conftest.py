import json
import subprocess
from pathlib import Path

import pytest

from untaught.publish.downloads import node_modules, numpy_wheel
from untaught.publish.runtime import packed_runtime
from untaught.publish.tools import find

HERE = Path(__file__).parent
collect_ignore = ["inside"]


@pytest.fixture
def in_pyodide(tmp_path):
    """Run one of the scripts in `inside` on the cut-down runtime, and return the finished process."""
    stock = node_modules() / "pyodide"
    mounts = {
        "/tests": HERE.parent,
        "/scratch": tmp_path,
        "/spare/stock": stock,
        "/spare/wheel": numpy_wheel().parent,
        "/spare/packages": Path(pytest.__file__).parents[1],
    }

    def run(script, *args):
        job = {"stock": stock, "archives": packed_runtime(), "scratch": tmp_path, "mounts": mounts}
        job |= {"script": HERE / "inside" / script, "args": args}
        command = [find("node"), HERE / "python.js", json.dumps(job, default=str)]
        return subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900, check=False
        )

    return run
