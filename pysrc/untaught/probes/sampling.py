"""What does the model write when left to itself?"""

import numpy as np

from untaught.basics import Array
from untaught.nn.transformer import Transformer


def continue_text(model: Transformer, prefix: Array, stop: int, rng: np.random.Generator) -> list[int]:
    """Draw one token after another from the model's own guesses."""
    tokens = prefix.tolist()
    while tokens[-1] != stop and len(tokens) <= model.cfg.n_ctx:
        logits = model(tokens)[0, -1]
        tokens.append(int((logits + rng.gumbel(size=len(logits))).argmax()))
    return tokens
