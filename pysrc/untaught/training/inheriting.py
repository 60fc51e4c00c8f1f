"""What a run takes from the one that it starts from. Words are matched by spelling."""

from dataclasses import replace

import numpy as np

from untaught.basics import UntaughtError
from untaught.nn.model import Model, copied, with_weights
from untaught.nn.transformer import TransformerConfig
from untaught.training.experiment import Experiment
from untaught.worlds.language import Sentence

UNKNOWN = -1


def inherit(old: Experiment, new: Experiment) -> tuple[Model, list[Sentence]]:
    """The old weights in the new model, and all that they were trained on. New words stay as noise."""
    words = new.world.vocabulary.ids
    numbers = {number: words[word] for number, word in enumerate(old.world.vocabulary.words) if word in words}
    model = with_weights(new.model, copied(old.model.weights | {"W_E": new.model.W_E}))
    shapes = [{name: np.shape(each) for name, each in one.weights.items()} for one in (model, new.model)]
    if shapes[0] != shapes[1] or old.model.W_E.shape[1] != model.W_E.shape[1]:
        raise UntaughtError(
            f"start needs a model of the same shape. It has {old.model}, and this is {new.model}."
        )
    model.W_E[list(numbers.values())] = old.model.W_E[list(numbers)]
    if isinstance(model.cfg, TransformerConfig):  # the gain is part of what those weights compute
        model.cfg = replace(model.cfg, embed_gain=old.model.cfg.embed_gain)
    examples = old.trained_on.examples(old.step)
    return model, sorted({tuple(numbers.get(token, UNKNOWN) for token in example) for example in examples})
