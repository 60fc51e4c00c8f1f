"""What a widget shows: a student's run, a moment of one, or a model. A cell may change it at any time."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager

from untaught.basics import Json, UntaughtError
from untaught.browser.session import Session
from untaught.browser.training_session import TrainingSession
from untaught.large.pretrained import Pretrained
from untaught.nn.model import Model
from untaught.training.events import edits
from untaught.training.moment import Moment
from untaught.training.run import Run

GONE = "This figure’s model has been deleted. To use its controls, keep the model in a variable."


class OfARun:
    is_gone = False

    def __init__(self, subject: Run | Moment) -> None:
        run = subject if isinstance(subject, Run) else subject.run.copy()
        assert isinstance(run, Run)
        self._run, self._session = run, TrainingSession(run.definition)
        self.pinned: Json = {}
        if isinstance(subject, Moment):
            self.pinned = {"at": subject.step, "edits": len(edits(subject.events, subject.step))}

    @contextmanager
    def session(self, catch_up: bool) -> Iterator[Session]:
        with self._run.turn:
            if catch_up:
                self._session.follow(self._run)
            run, timeline = self._run, self._run.timeline
            before = run.copy() if catch_up and (run.step or run.events) else None
            yield self._session
            if before and run.timeline is not timeline:
                run.earlier.append(before)


class OfAModel:
    """Jupyter keeps every widget for good. So that `del` frees a large model, it is held only weakly."""

    def __init__(self, model: Model) -> None:
        self.pinned: Json = {}
        self._model, self._session = weakref.ref(model, self._let_go), Session()
        self._held = None if isinstance(model, Pretrained) else model

    def _let_go(self, _: object) -> None:
        vars(self._session).clear()

    @property
    def is_gone(self) -> bool:
        return self._model() is None

    @contextmanager
    def session(self, catch_up: bool) -> Iterator[Session]:
        if (model := self._model()) is None:
            raise UntaughtError(GONE)
        if catch_up:
            self._session.show(model)
        yield self._session
