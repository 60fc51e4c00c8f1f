"""Learning from the marks that a model's own answers get."""

from collections.abc import Callable, Sequence

import numpy as np

from untaught.nn import ops
from untaught.training.task import Task
from untaught.worlds.language import Sentence, padded

TRIES = 8  # at each question, in one step


def marked_task(
    questions: Sequence[Sentence], tries: Sequence[Sentence], mark: Callable[[Sentence], float]
) -> Task:
    """Each try is favoured by its mark, less the mean of the other tries' at that question.

    On average, the gradient is then that of the expected mark. `tries` has the same number for each question.
    """
    marks = {each: mark(each) for each in dict.fromkeys(tries)}
    table = np.array([marks[each] for each in tries]).reshape(len(questions), -1)
    count = table.shape[1]
    gains = (table - table.mean(axis=1, keepdims=True)) * count / (count - 1) / table.size
    credits: dict[tuple[Sentence, int], float] = {}
    for at, gain in enumerate(gains.ravel().tolist()):
        if abs(gain) > 1e-12 or not at:  # a question whose tries all get one mark teaches nothing
            key = tries[at], len(questions[at // count])
            credits[key] = credits.get(key, 0) + gain
    examples = padded([text for text, _ in credits])
    targets = np.full((len(examples), examples.shape[1] - 1), ops.UNSCORED)
    for row, (text, asked) in zip(targets, credits, strict=True):
        row[asked - 1 : len(text) - 1] = text[asked:]
    return Task(examples[:, :-1], targets, np.array(list(credits.values())))
