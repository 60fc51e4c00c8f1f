"""Run every trial on seeds 1, 2, 3 and so on, and tally the claims."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from joblib import Parallel, delayed
from rich.console import Console
from rich.progress import track

from untaught import folders
from untaught.basics import Json, UntaughtError
from untaught.ledger.claims import Claim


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


def _observe(folder: Path, trial: str, seed: int) -> Json:
    """By name, so that it can be sent to a process that has not imported the article."""
    return folders.load(folders.add(folder), "claims").TRIALS[trial].observe(seed)


def reproduce(given: Sequence[Path], seeds: int | None, jobs: int | None, console: Console) -> Json:
    names = [folders.add(folder) for folder in given]
    articles = {name: folders.load(name, "claims") for name in names if folders.has(name, "claims")}
    if not articles:
        raise UntaughtError("There is no claims.py there, so there is nothing to measure.")
    tasks = [
        (article, name, seed)
        for article, module in articles.items()
        for name, trial in module.TRIALS.items()
        for seed in range(1, (seeds or trial.seeds) + 1)
    ]
    results = Parallel(jobs or -1, return_as="generator")(
        delayed(_observe)(folders.place(article), name, seed) for article, name, seed in tasks
    )
    observed: dict[tuple[str, str], list[Json]] = {}
    for (article, name, _), result in zip(
        tasks, track(results, "Training", len(tasks), console=console), strict=True
    ):
        observed.setdefault((article, name), []).append(result)
    return {
        claim.key: {"section": section}
        | tally(claim, [run[claim.observation] for run in observed[article, claim.trial]])
        for article, module in articles.items()
        for section, claims in module.CLAIMS.items()
        for claim in claims
    }
