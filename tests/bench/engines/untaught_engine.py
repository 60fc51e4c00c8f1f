"""Inside Pyodide: the dice step as a run takes it, without the run's measuring."""

from contextlib import nullcontext

from untaught import Run
from untaught.nn.seam import numpy_only


class Engine:
    def __init__(self, seed, kernels):
        run = Run("dice", seed=seed)
        self.experiment, self.memory, self.steps = run.experiment, run.memory, 0
        self.operations = nullcontext if kernels else numpy_only

    def _differentiate(self):
        return self.experiment.model.gradients(*self.experiment.batch(self.steps, {}))

    def gradients(self):
        with self.operations():
            return self._differentiate()[0]

    def step(self):
        experiment = self.experiment
        with self.operations():
            loss, grads = self._differentiate()
            scale = experiment.rate_scale(self.steps)
            experiment.optimiser.step(experiment.model.weights, grads, self.memory, self.steps, scale)
        self.steps += 1
        return loss
