"""Does the stream hold something in a few directions, and does a skill need them?"""

from typing import Any

import numpy as np

from untaught.basics import Array
from untaught.nn import ops
from untaught.nn.hooks import Cache, Hook
from untaught.vectors import orthonormal


def directions_between(stream: Array, labels: Array) -> Array:
    """The directions (count, d_model) in which a stream, (example, position, d_model), differs by label."""
    stream = stream.astype(float) - stream.mean(axis=0, dtype=float)  # so that position plays no part
    centres = np.stack([stream[labels == label].mean(axis=0) for label in np.unique(labels)])
    return orthonormal(centres - centres.mean(axis=0))


def project_out(point: str, directions: Array, means: Cache) -> list[Hook]:
    """A hook that holds the stream at its mean along some directions, at every position."""
    projector = directions.T @ directions

    def flatten(stream: Array, hook: Any) -> Array:
        return stream - ops.linear(stream - means[point][: stream.shape[1]], projector)

    return [(point, flatten)]
