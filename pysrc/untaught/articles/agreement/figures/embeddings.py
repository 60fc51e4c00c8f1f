"""The nouns as points, on the axes along which this run is going to part them."""

from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from untaught.basics import Array
from untaught.figures import embeddings
from untaught.training.curriculum import Curriculum
from untaught.training.moment import Moment
from untaught.vectors import unit, widest_directions

from ..demo import AgreementExperiment
from ..world import FIRST_NOUN, VOCABULARY, is_plural

TITLE = "The nouns as points"
Payload: TypeAlias = embeddings.Payload

NOUNS = np.arange(FIRST_NOUN, len(VOCABULARY))
PLURAL = is_plural(NOUNS)


@lru_cache(maxsize=16)
def _at_the_end(**settings: Any) -> Array:
    """A run is quick enough to train a copy ahead, which is how the axes can hold still from the start."""
    return Curriculum([AgreementExperiment(settings)], settings).trained().W_E


def view(moment: Moment) -> Payload:
    reference = _at_the_end(**moment.run.settings)
    nouns = reference[NOUNS]
    across = unit(nouns[PLURAL].mean(axis=0) - nouns[~PLURAL].mean(axis=0))
    up = widest_directions(nouns - np.outer(nouns @ across, across), 1)[0]
    styles = {
        int(noun): "plural" if plural else "singular" for noun, plural in zip(NOUNS, PLURAL, strict=True)
    }
    shown = embeddings.projected(moment, NOUNS, reference, np.stack([across, up]), styles)
    places = moment.model.W_E[NOUNS] @ across
    gap, spread = (
        places[PLURAL].min() - places[~PLURAL].max(),
        max(np.ptp(places[PLURAL]), np.ptp(places[~PLURAL])),
    )
    shown["sides"] = ["singular", "plural"]
    shown["verdict"] = (
        "Singular and plural nouns are still mixed together."
        if gap <= 0
        else "Singular and plural nouns have begun to part."
        if gap < spread
        else "Singular and plural nouns have parted, though nobody said which is which."
    )
    return shown
