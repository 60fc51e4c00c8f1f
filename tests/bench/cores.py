"""What a second core is worth on this machine, with no page or pool in the way."""

from tests.bench.stage import call, median_ratio
from untaught import Run

WARMING_TURNS, TURNS = 4, 8


def two_against_one(stage):
    """Two virtual cores may be the halves of one real core, and then no pool can double the pace."""
    request = {
        "demo": "agreement",
        "command": "work",
        "args": {"asker": "bench", "figure": "agreement/seeds", "task": Run("agreement").settings},
    }
    with stage.page() as page:
        call(page, "startPair", stage.runtime)

        def time_of(workers):
            return call(page, "workInEach", {"workers": workers, "request": request})["ms"] / workers

        turns = [(time_of(1), time_of(2)) for _ in range(WARMING_TURNS + TURNS)]
    return median_ratio(*zip(*turns[WARMING_TURNS:], strict=True))
