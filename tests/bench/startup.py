"""The download, and the time from making a worker to a Python that can answer."""

import gzip
from statistics import median

from tests.bench.stage import Figure, call

TURNS = 5


def _gzipped_megabytes(paths):
    sizes = (
        path.stat().st_size if path.suffix == ".bin" else len(gzip.compress(path.read_bytes()))
        for path in paths
    )
    return sum(sizes) / 1e6


def measure(stage):
    yield Figure("Download: Untaught", _gzipped_megabytes(stage.folder.glob("assets/*")), "MB", "≤ 5.5")
    yield Figure("Download: stock Pyodide", _gzipped_megabytes(stage.folder.glob("stock/*")), "MB")
    (wheel,) = stage.folder.glob("stock/*.whl")
    starts = {"startOurs": stage.runtime, "startStock": f"stock/{wheel.name}"}
    seconds = {function: [] for function in starts}
    for _ in range(TURNS):
        for function, argument in starts.items():
            with stage.page() as page:
                seconds[function].append(call(page, function, argument)["ms"] / 1000)
    ours, stock = map(median, seconds.values())
    yield Figure("Start-up: Untaught", ours, "s")
    yield Figure("Start-up: stock Pyodide", stock, "s")
    yield Figure("Start-up: speed against stock Pyodide", stock / ours, "×", "≥ 2")
