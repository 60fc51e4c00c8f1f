"""The download, and the time from making a worker to a Python that can answer."""

import gzip
import io
import json
import os
import subprocess
import sys
import zipfile
from statistics import median

from tests.bench.stage import Figure, call

TURNS, FIRST_RELEASE = 9, "26a4242"


def _gzipped_megabytes(paths):
    sizes = (
        path.stat().st_size if path.suffix == ".bin" else len(gzip.compress(path.read_bytes()))
        for path in paths
    )
    return sum(sizes) / 1e6


def _seconds(stage, function, argument):
    with stage.page() as page:
        return call(page, function, argument)["ms"] / 1000


def _first_runtime(stage):
    """The first release's, built from the project's history."""
    source, site = stage.folder / "first-source", stage.folder / "first"
    archive = subprocess.check_output(["git", "archive", "--format=zip", FIRST_RELEASE])
    zipfile.ZipFile(io.BytesIO(archive)).extractall(source)
    build = [sys.executable, "-m", "untaught", "build", "--offline", "--only", "agreement", "--out", site]
    subprocess.run(
        build, env=os.environ | {"PYTHONPATH": str(source / "pysrc")}, stdout=sys.stderr, check=True
    )
    page = (
        (site / "agreement/index.html").read_text("utf-8").replace('"assets/', f'"{stage.url}first/assets/')
    )
    return json.JSONDecoder().raw_decode(page.partition('"runtime":')[2])[0]


def measure(stage):
    yield Figure("Download: Untaught", _gzipped_megabytes(stage.folder.glob("assets/*")), "MB", "≤ 5.5")
    yield Figure("Download: stock Pyodide", _gzipped_megabytes(stage.folder.glob("stock/*")), "MB")
    (wheel,) = stage.folder.glob("stock/*.whl")
    starts = [
        ("startOurs", stage.runtime),
        ("startOurs", _first_runtime(stage)),
        ("startStock", f"stock/{wheel.name}"),
    ]
    turns = [[_seconds(stage, *start) for start in starts] for _ in range(TURNS)]
    ours, first, stock = map(median, zip(*turns, strict=True))
    yield Figure("Start-up: Untaught", ours, "s")
    yield Figure("Start-up: stock Pyodide", stock, "s")
    yield Figure("Start-up: speed against stock Pyodide", stock / ours, "×", "≥ 2")
    yield Figure("Start-up: speed against the first release", first / ours, "×", "≥ 1")
