"""The first release, built from the project's history, to be timed beside this one."""

import io
import json
import os
import subprocess
import sys
import zipfile

from tests.bench.stage import AS_MODULE
from untaught.publish.assets import bundle

COMMIT = "26a4242"
ENGINE = "first-release"  # the module that takes its training step


def _build(stage):
    source = stage.folder / "first-source"
    archive = subprocess.check_output(["git", "archive", "--format=zip", COMMIT])
    zipfile.ZipFile(io.BytesIO(archive)).extractall(source)
    options = ["--offline", "--only", "agreement", "--out", stage.folder / "first"]
    subprocess.run(
        [sys.executable, "-m", "untaught", "build", *options],
        env=os.environ | {"PYTHONPATH": str(source / "pysrc")},
        stdout=sys.stderr,
        check=True,
    )
    engine = bundle(source / "tests/bench/engines/untaught.js", *AS_MODULE)
    (stage.folder / f"{ENGINE}.js").write_bytes(engine)


def runtime(stage):
    """As client.js takes it."""
    page = stage.folder / "first/agreement/index.html"
    if not page.exists():
        _build(stage)
    text = page.read_text("utf-8").replace('"assets/', f'"{stage.url}first/assets/')
    return json.JSONDecoder().raw_decode(text.partition('"runtime":')[2])[0]
