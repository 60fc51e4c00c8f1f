"""One step of training, slowed down. It is taken on a copy, so looking changes nothing."""

from typing import TypedDict

import numpy as np

from untaught.basics import Vector, Work
from untaught.figures.kit.anatomy import Anatomy, anatomy, candidates_for, dissect, final_probs
from untaught.figures.kit.pointing import words_of
from untaught.nn import ops
from untaught.nn.model import Model, Weights, copied, with_weights
from untaught.training.moment import Moment
from untaught.training.task import Task
from untaught.worlds.prompt import Prompt

TITLE = "One step of learning, in slow motion"
SHOWN_EXAMPLES, SWEEP_POINTS = 5, 9


class Weight(TypedDict):
    name: str
    value: float
    slope: float
    nudge: float
    values: Vector  # others that it could have
    losses: Vector  # the batch's loss at each
    loss: float


class Payload(TypedDict):
    step: int
    unit: str
    size: int
    parameters: int
    batch: list[str]  # a few of its examples, the one that the step changes most first
    before: Anatomy
    after: Anatomy
    truth: tuple[float, float]  # the probability of the right answer, before and after
    losses: tuple[float, float]  # of the whole batch
    weight: Weight


def _loss(model: Model, task: Task) -> float:
    return task.loss(model(task.inputs))[0]


def _chance(model: Model, lesson: Prompt) -> float:
    return float(ops.softmax(ops.rows(model(lesson.read))[-1])[lesson.answer])


def _stepped(moment: Moment) -> Work[Weights]:
    run = moment.run
    if moment.step < run.step:
        return (yield from run.checkpoint(moment.step + 1)).weights
    twin = with_weights(moment.model, copied(moment.model.weights))
    moment.curriculum.take_step(moment.step, twin, copied(run.memory))
    return twin.weights


def _weight(model: Model, after: Weights, task: Task) -> Work[Weight]:
    """Of the weights in the model's matrices, the one whose nudge does most for this batch."""
    loss, grads = task.gradients(model)
    gains = {
        name: grad * (model.weights[name] - after[name]) for name, grad in grads.items() if grad.ndim > 1
    }
    name = max(gains, key=lambda each: gains[each].max())
    at = np.unravel_index(gains[name].argmax(), gains[name].shape)
    value = float(model.weights[name][at])
    nudge = float(after[name][at]) - value
    values, losses = value + np.linspace(-5, 5, SWEEP_POINTS) * max(abs(nudge), 1e-3), []
    twin = with_weights(model, model.weights | {name: model.weights[name].copy()})
    for other in values:
        twin.weights[name][at] = other
        losses.append(_loss(twin, task))
        yield len(losses) / SWEEP_POINTS
    label = f"{name}[{', '.join(map(str, at))}]"
    slope = float(grads[name][at])
    return Weight(
        name=label, value=value, slope=slope, nudge=nudge, values=values, losses=np.array(losses), loss=loss
    )


def view(moment: Moment) -> Work[Payload]:
    experiment, model = moment.curriculum.ahead(moment.step, moment.model), moment.model
    inputs, targets, _ = task = experiment.task(moment.settings)
    later = with_weights(model, (yield from _stepped(moment)))
    lessons = [experiment.lesson(inputs[at:], targets[at:]) for at in range(min(len(inputs), SHOWN_EXAMPLES))]
    lessons.sort(key=lambda lesson: -abs(_chance(later, lesson) - _chance(model, lesson)))
    prompt, answer = lessons[0], lessons[0].answer
    before, after = dissect(model, prompt.read, answer), dissect(later, prompt.read, None)
    candidates = candidates_for(moment, prompt, before)
    weight = yield from _weight(model, later.weights, task)
    return Payload(
        step=moment.step,
        unit=experiment.unit,
        size=len(inputs),
        parameters=model.parameters,
        batch=[" ".join(words_of(moment, lesson.tokens)) for lesson in lessons],
        before=anatomy(moment, prompt, before, candidates),
        after=anatomy(moment, prompt, after, candidates),
        truth=(float(final_probs(before)[answer]), float(final_probs(after)[answer])),
        losses=(weight["loss"], _loss(later, task)),
        weight=weight,
    )
