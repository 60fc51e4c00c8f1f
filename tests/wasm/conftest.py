import os
from pathlib import Path

import playwright
import pytest

from untaught.publish.downloads import node_modules, numpy_wheel
from untaught.publish.pyodide import run_script

HERE = Path(__file__).parent
collect_ignore = ["inside"]


@pytest.fixture(autouse=True)
def _newer_node(monkeypatch):
    """Playwright brings a Node that is close to Chromium, and runs Pyodide faster than older ones."""
    monkeypatch.setenv("PATH", str(Path(playwright.__file__).with_name("driver")), prepend=os.pathsep)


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

    return lambda script, *args: run_script(HERE / "inside" / script, args, mounts)
