"""What does a head look for, and what does it write? Its matrices, multiplied out into tables of tokens."""

import numpy as np
from numpy.typing import ArrayLike

from untaught.basics import Array, UntaughtError
from untaught.nn import rewiring
from untaught.nn.transformer import Transformer
from untaught.probes.parts import Part, all_heads


def _tokens(model: Transformer, head: Part, tokens: ArrayLike | None) -> Array:
    if tuple(head) not in all_heads(model):
        raise UntaughtError(f"A head is (layer, index), from (0, 0) to {all_heads(model)[-1]}.")
    return np.arange(model.cfg.d_vocab) if tokens is None else np.asarray(tokens)


def ov_table(model: Transformer, head: Part, tokens: ArrayLike | None = None) -> Array:
    """If the head reads a row's token, how it moves the logit of each column's."""
    return rewiring.ov_table(model, head, _tokens(model, head, tokens))


def qk_table(model: Transformer, head: Part, tokens: ArrayLike | None = None) -> Array:
    """The attention score that a row's token gives to each column's, leaving positions aside."""
    return rewiring.qk_table(model, head, _tokens(model, head, tokens))
