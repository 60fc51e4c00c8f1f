"""The few names that every layer of the package shares."""

from collections.abc import Generator
from pathlib import Path
from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Metrics: TypeAlias = dict[str, float]
Json: TypeAlias = dict[str, Any]
# Long work that reports (share done, findings so far) as it goes, so it can be shown and cancelled.
Job: TypeAlias = Generator[tuple[float, Json], None, None]


class UntaughtError(ValueError):
    """Bad input. The message is one line, fit to show to whoever supplied it."""


def quoted(value: object, limit: int = 40) -> str:
    """Someone's input, cut short and on one line, for use in a message."""
    text = " ".join(str(value)[: limit + 1].split())
    return f"“{text[:limit]}…”" if len(text) > limit else f"“{text}”"


def write_whole(target: Path, content: bytes) -> None:
    """An existing file is replaced only once the new one is complete."""
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
