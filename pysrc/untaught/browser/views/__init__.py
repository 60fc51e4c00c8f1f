"""Each view turns a run, and the reader's choices, into the data for one figure. None changes the run."""

from collections.abc import Callable

from untaught.basics import Json
from untaught.browser import exports, jobs
from untaught.browser.views import agreement, games, language, sheet, workshop

VIEWS: dict[str, Callable[..., Json]] = {
    "script": lambda run: {"script": exports.script(run)},
    "map": lambda run: jobs.blank_map(),
    "hunt": games.blank_hunt,
    "sentence": agreement.sentence,
    "worked": agreement.worked,
    "fronted": agreement.fronted,
    "influence": agreement.influence,
    "walk": language.walk,
    "heads": language.heads,
    "lens": language.lens,
    "stream": language.residual_walk,
    "ablation": language.ablation,
    "sheet": sheet.sheet,
    "circle": games.circle,
    "baselines": games.baselines,
    "corpus": games.corpus,
    "formulas": games.formulas,
    "swap": games.swap,
    "odds": games.odds,
    "noise": games.noise_theory,
    "world": workshop.world,
    "learned": workshop.learned,
    "estimate": workshop.estimate,
}
