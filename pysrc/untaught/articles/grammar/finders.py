"""Which heads look at the subject when the verb is due, and whether they are needed."""

from typing import NamedTuple

import numpy as np

from untaught.probes import ablate_heads, score
from untaught.probes.ablation import means_of
from untaught.probes.attention import patterns
from untaught.probes.parts import Part, all_heads
from untaught.training.next_token import LanguageExperiment

from .english import subject

TOKENS = 900


class Finder(NamedTuple):
    head: Part
    attention: float  # on the subject, in traps
    accuracy: float  # the change in trap accuracy when it is averaged out


def finders(experiment: LanguageExperiment) -> list[Finder]:
    model, skill = experiment.model, experiment.skill("trap", TOKENS)
    sentences = (experiment.world.vocabulary.decode(skill.tokens[row, 1:]) for row in skill.rows)
    subjects = np.array([(subject(words) or 0) + 1 for words in sentences])
    paid = patterns(model, skill.tokens)[skill.rows, :, :, skill.positions, subjects].mean(axis=0)
    means, intact = means_of(model, skill.tokens), score(model, skill)["accuracy"]
    return [
        Finder(head, float(paid[head]), score(model, skill, ablate_heads([head], means))["accuracy"] - intact)
        for head in all_heads(model)
    ]
