import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from support.documents import examples
from support.project import copy_project

FILES = {
    "python": "pysrc/untaught/training/demos/leapfrog.py",
    "js": "site/js/panels/leapfrog.js",
    "markdown": "site/pages/leapfrog.md",
}


def test_the_three_documented_files_make_a_working_demo(visit, site, tmp_path):
    copy_project(tmp_path)
    for language, name in FILES.items():
        (tmp_path / name).write_text(*examples("docs/adding-a-demo.md", language))
    command = ["-m", "untaught", "build", "--offline", "--only", "leapfrog", "--out", site.with_name("new")]
    subprocess.run(
        [sys.executable, *command], env=os.environ | {"PYTHONPATH": str(tmp_path / "pysrc")}, check=True
    )

    panel = visit("../new/leapfrog/").set("Leaps", 0.2).until("ready").train().shows("rule_accuracy", 1)
    assert panel.metric("val_loss") == pytest.approx(panel.metric("floor"), abs=0.01)
    expect(panel.figure("heads").locator("[data-lane]")).to_have_count(8)
