"""How does the guess move when one name in the prompt is swapped?"""

import numpy as np

from untaught.basics import Array
from untaught.nn import ops
from untaught.nn.transformer import Transformer
from untaught.worlds.calling import CallingGame


def swap_caller(model: Transformer, game: CallingGame, call: int) -> Array:
    """Probabilities (caller, token) after `X chiama`, with every player in turn as X at the given call."""
    prompts = game.rounds_from(np.full((len(game.players), game.calls), game.first_callee))[:, : 4 * call + 3]
    prompts[:, -2] = np.arange(len(prompts))
    if call:
        prompts[:, -4] = prompts[:, -2]  # X has just been named, too
    return ops.softmax(model(prompts)[:, -1])
