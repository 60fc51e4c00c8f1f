"""The one record of what some weights have been trained on. Every score asks it which tests are still new."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np

from untaught.basics import Array
from untaught.worlds.language import Sentence

# For each test, its giveaways: an example that begins with one of them has given the test away.
Tests: TypeAlias = tuple[tuple[Sentence, ...], ...]

_NEVER = np.iinfo(np.int32).max


class _Exam:
    """Some tests, and the step at which training met each."""

    def __init__(self, tests: Tests, first_met: Array, steps_read: int) -> None:
        self.first_met, self.steps_read = first_met, steps_read
        self.waiting: dict[Sentence, list[int]] = {}
        for test in np.flatnonzero(first_met == _NEVER).tolist():
            for giveaway in tests[test]:
                self.waiting.setdefault(giveaway, []).append(test)
        self._lengths = set(map(len, self.waiting))

    def read(self, examples: Iterable[Sentence], step: int) -> None:
        for example in examples:
            for length in self._lengths:
                if tests := self.waiting.pop(example[:length], None):
                    self.first_met[tests] = np.minimum(self.first_met[tests], step)
        self.steps_read = step + 1


class TrainedOn:
    """Any step's examples can be drawn again, so it holds none but those of an earlier run."""

    def __init__(
        self, examples_of: Callable[[int], Iterable[Sentence]], inherited: Iterable[Sentence] = ()
    ) -> None:
        self._examples_of, self.inherited = examples_of, tuple(inherited)
        self._exams: dict[Tests, _Exam] = {}

    def is_nothing(self, step: int) -> bool:
        return not step and not self.inherited

    def unseen(self, tests: Tests, step: int) -> Array:
        """For each test, whether it is still new after so many steps. Those may lie ahead."""
        if (exam := self._exams.get(tests)) is None:
            exam = _Exam(tests, np.full(len(tests), _NEVER), 0)
            exam.read(self.inherited, -1)
            self._exams[tests] = exam
        while exam.steps_read < step and exam.waiting:
            exam.read(self._examples_of(at := exam.steps_read), at)
        return exam.first_met >= step

    def examples(self, step: int) -> set[Sentence]:
        """All that so many steps have met, with those of the earlier run."""
        return {*self.inherited, *(example for at in range(step) for example in self._examples_of(at))}

    def learn_from(self, other: "TrainedOn", step: int) -> None:
        """The two are alike for so many steps, so what the other has read need not be read again."""
        for tests, exam in other._exams.items():
            first_met = np.where(exam.first_met < step, exam.first_met, _NEVER)
            self._exams[tests] = _Exam(tests, first_met, min(exam.steps_read, step))
