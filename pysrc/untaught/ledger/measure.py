"""Run every trial on seeds 1, 2, 3 and so on, and tally the claims."""

import math
from statistics import median

from joblib import Parallel, delayed
from rich.console import Console
from rich.progress import track

from untaught.basics import Json
from untaught.ledger.claims import CLAIMS, Claim
from untaught.ledger.trials import TRIALS


def tally(claim: Claim, values: list[float | None]) -> Json:
    """A run in which the thing never happened, such as the click, counts against the claim."""
    seen = [float(value) for value in values if value is not None]
    return {
        "claim": claim.text,
        "published": claim.published,
        "style": claim.style,
        "holds_between": [bound if math.isfinite(bound) else None for bound in (claim.low, claim.high)],
        "median_low_high": [median(seen), min(seen), max(seen)] if seen else None,
        "runs": len(values),
        "holds_in_seeds": [seed for seed, value in enumerate(values, 1) if claim.holds(value)],
    }


def reproduce(seeds: int | None, jobs: int | None, console: Console) -> Json:
    tasks = [(name, seed) for name, trial in TRIALS.items() for seed in range(1, (seeds or trial.seeds) + 1)]
    results = Parallel(jobs or -1, return_as="generator")(
        delayed(TRIALS[name].observe)(seed) for name, seed in tasks
    )
    observed: dict[str, list[Json]] = {name: [] for name in TRIALS}
    for (name, _), result in zip(tasks, track(results, "Training", len(tasks), console=console), strict=True):
        observed[name].append(result)
    return {
        claim.key: {"section": section}
        | tally(claim, [run[claim.observation] for run in observed[claim.trial]])
        for section, claims in CLAIMS.items()
        for claim in claims
    }
