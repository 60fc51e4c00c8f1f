"""Works out what figures ask for, a slice at a time. One that fails, or takes long, troubles no other."""

import time
from collections.abc import Callable
from typing import Any, Required, TypeAlias, TypedDict, cast

import numpy as np

from untaught import folders
from untaught.basics import Json, UntaughtError, Work, portion
from untaught.figures import Figure, as_work, find_figure, viewing
from untaught.specimen import Specimen

SLICE_SECONDS = 0.1


class Wish(TypedDict, total=False):
    figure: Required[str]
    args: Json
    call: str  # a function of the figure's that needs no moment, instead of its `view`
    at: int | None  # an earlier step, instead of now
    edits: int  # only the first few of those made at that step
    link: str  # another run, instead of the reader's


Reach: TypeAlias = Callable[[Wish], Work[Specimen]]


def explained(error: Exception) -> str:
    if isinstance(error, UntaughtError):
        return str(error)
    return folders.blame(error) or f"{type(error).__name__}: {error}"


def answering(wish: Wish, reach: Reach) -> Work[Json]:
    figure, args = find_figure(wish["figure"]), wish.get("args", {})
    if "call" in wish:
        return {"payload": (yield from as_work(getattr(figure, wish["call"])(**args)))}
    specimen = yield from portion(reach(wish), 0, 0.9)
    return {"payload": (yield from viewing(cast(Figure, figure), specimen, args)), "exact": specimen.exact}


class Looks:
    """Unfinished work, by whoever asked for it. The page says when it is stale, by asking afresh."""

    def __init__(self, reach: Reach) -> None:
        self._reach, self._pending = reach, dict[str, Work[Json]]()

    def take(self, wishes: dict[str, Wish | bool]) -> Json:
        """As many as there is time for, and the first at least. True carries one on, and False drops it."""
        answers: Json = {}
        deadline = time.perf_counter() + SLICE_SECONDS
        for asker, wish in wishes.items():
            started = time.perf_counter()
            if wish is False:
                self._pending.pop(asker, None)
            elif not answers or started < deadline:
                if wish is not True:
                    self._pending[asker] = answering(wish, self._reach)
                answers[asker] = self._slice(asker, deadline) | {"ms": 1000 * (time.perf_counter() - started)}
        return answers

    def _slice(self, asker: str, deadline: float) -> dict[str, Any]:
        """Its progress, its answer or an error."""
        try:
            work = self._pending.pop(asker)
            with np.errstate(all="ignore"):
                share = next(work)
                while time.perf_counter() < deadline:
                    share = next(work)
        except StopIteration as end:
            return end.value
        except Exception as error:
            return {"error": explained(error)}
        self._pending[asker] = work
        return {"progress": share}
