"""Does the stream hold the caller in a few directions, and does the rule need them?"""

from typing import Any

import numpy as np

from untaught.basics import Array
from untaught.nn import ops
from untaught.nn.model import Cache, Hook
from untaught.nn.transformer import Transformer
from untaught.worlds.calling import CHOICES, CHOOSERS


def orthonormal(vectors: Array) -> Array:
    """Unit rows at right angles that span the given rows, longest first, by Gram-Schmidt."""
    rest, basis = vectors.astype(float), []
    negligible = 1e-6 * np.square(rest).sum(axis=1).max()
    while (squares := np.square(rest).sum(axis=1)).max() > negligible:
        basis.append(rest[squares.argmax()] / np.sqrt(squares.max()))
        rest -= np.outer(rest @ basis[-1], basis[-1])
    return np.array(basis, np.float32).reshape(-1, vectors.shape[1])


def caller_subspace(model: Transformer, rounds: Array, point: str) -> Array:
    """The directions (count, d_model) in which the stream at a free `chiama` differs between callers."""
    stream = model.run_with_cache(rounds[:, :-1])[1][point][:, CHOICES].astype(float)
    stream -= stream.mean(axis=0)  # so that position plays no part
    callers = rounds[:, CHOOSERS]
    centres = np.stack([stream[callers == caller].mean(axis=0) for caller in np.unique(callers)])
    return orthonormal(centres - centres.mean(axis=0))


def project_out(point: str, directions: Array, means: Cache) -> list[Hook]:
    """A hook that holds the stream at its mean along some directions, at every position."""
    projector = directions.T @ directions

    def flatten(stream: Array, hook: Any) -> Array:
        return stream - ops.linear(stream - means[point][: stream.shape[1]], projector)

    return [(point, flatten)]
