"""A training run that can be stopped, inspected, edited and carried on without changing where it leads."""

import copy
import math
import operator
import re
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from untaught import plotting
from untaught.basics import Metrics, UntaughtError, quoted, write_whole
from untaught.nn import ops
from untaught.nn.model import Weights
from untaught.training import runfile
from untaught.training.demos import find_demo
from untaught.training.events import Change, Edit, Event, matrix_shape
from untaught.training.settings import Settings
from untaught.training.state import State
from untaught.worlds.calling import CallingGame
from untaught.worlds.reading import read_file

_FILE_NAME = re.compile(r".*\.(txt|csv|tsv|jsonl?)")


class Run:
    """`Run("agreement", seed=7, trap=0.15)` is an untrained model with its world, ready to `train`."""

    def __init__(self, demo: str, *, data: str | CallingGame | PathLike[str] = "", **settings: Any) -> None:
        self._demo = find_demo(demo)
        self.data = _as_text(data)
        if self.data and not self._demo.takes_data:
            raise UntaughtError(f"{demo} has a world of its own. Use the workshop demo for your data.")
        self.settings = self._demo.complete(settings)
        self.experiment = self._demo.build(self.settings, self.data)
        self.world, self.model = self.experiment.world, self.experiment.model
        self.state = State(self.model.weights, self.experiment.optimiser.memory)
        self.fault: str | None = None
        self.planned: list[Event] = []  # events still to come, when a link is being replayed
        self._undo: list[Edit] = []  # edits since the last step
        self._unedited: Weights = {}  # the weights before the first of those
        self._record()

    @property
    def demo(self) -> str:
        return self._demo.name

    @property
    def step(self) -> int:
        return self.state.step

    @property
    def history(self) -> list[Metrics]:
        return self.state.history

    @property
    def current_settings(self) -> Settings:
        return self.settings | {
            event.name: event.value for event in self.state.events if isinstance(event, Change)
        }

    @property
    def at_lap_end(self) -> bool:
        return self.step > 0 and self.step % self.experiment.steps == 0

    @property
    def lap_end(self) -> int:
        """The step at which the lap now under way, or about to start, ends."""
        return (self.step // self.experiment.steps + 1) * self.experiment.steps

    def train(self, steps: int | None = None) -> "Run":
        """Take some steps; by default, to the end of the run, or another lap if it is there already."""
        if steps is not None and not (isinstance(steps, Integral) and steps >= 0):
            raise UntaughtError(f"steps must be a whole number of 0 or more, not {quoted(repr(steps))}.")
        for _ in range(self.lap_end - self.step if steps is None else steps):
            self.advance()
            if self.fault:
                raise UntaughtError(f"{self.fault} Call recover() for the last good weights.")
        return self

    def advance(self) -> None:
        """One step of gradient descent. If the numbers stop being finite, set `fault` and go no further."""
        if self.fault:
            return
        experiment, state = self.experiment, self.state
        with np.errstate(all="ignore"):
            loss, grads = self.model.gradients(*experiment.batch(state.step, self.current_settings))
            norm = math.sqrt(sum(ops.sum_squares(grad) for grad in grads.values()))
            if not math.isfinite(loss + norm):
                return self._fail("gradient" if math.isfinite(loss) else "training loss")
            experiment.optimiser.step(state.weights, grads, state.step, experiment.rate_scale(state.step))
        state.step += 1
        state.gradient_norms.append(norm)
        self._undo.clear()
        if state.step % experiment.measure_every == 0 or self.at_lap_end:
            self._record()
        self._catch_up()

    def metrics(self) -> dict[str, Any]:
        """The scores of the weights as they are now. At the end of a run, on all the held-out data."""
        return self.scores(fresh=True, thorough=self.at_lap_end)

    def scores(self, fresh: bool, thorough: bool) -> dict[str, Any]:
        """The last regular measurement or, if `fresh` and the weights have moved since, a new one."""
        latest = self.history[-1]
        if fresh and not _same(self.state.weights, self._measured_weights):
            latest = latest | self._measure(thorough)
        counts = {"parameters": self.model.parameters, "examples": self.step * self.experiment.batch_size}
        return {**latest, **counts, **self.experiment.milestones(self.history)}

    def change(self, **settings: float) -> None:
        """Give live settings, such as the trap rate, new values from this step on."""
        self.intervene(
            *(Change(self.step, name, self._demo.setting(name).parse(v)) for name, v in settings.items())
        )

    def edit(
        self,
        weight: str,
        action: str,
        value: float,
        rows: tuple[int, int] | None = None,
        columns: tuple[int, int] | None = None,
    ) -> None:
        """Apply the action, "set" or "scale", to a block of a weight matrix; the whole of it by default."""
        height, width = matrix_shape(weight, self.state.weights)
        block = (*_as_range(rows, height), *_as_range(columns, width))
        self.intervene(Edit(self.step, weight, *block, action, _as_number(value)))

    def intervene(self, *events: Event) -> None:
        for event in events:
            self.check(event)
        self.plan(list(events))

    def check(self, event: Event) -> None:
        event.check(self._demo, self.state.weights)

    def plan(self, events: list[Event]) -> None:
        """Have checked events happen when training reaches their steps."""
        self.planned = sorted(events, key=lambda event: event.step)
        self._catch_up()

    @property
    def undoable(self) -> int:
        return len(self._undo)

    @property
    def unedited_weights(self) -> Weights:
        return self._unedited if self._undo else self.state.weights

    def undo(self) -> None:
        """Take back the latest edit, if there has been no training since."""
        if self._undo:
            edit = self._undo.pop()
            self.state.weights[edit.weight][...] = self._unedited[edit.weight]
            for earlier in self._undo:
                if earlier.weight == edit.weight:
                    earlier.apply(self.state.weights)
            self.state.events[:] = [event for event in self.state.events if event is not edit]
            self.fault, self.planned = None, []
            self._measure(thorough=False)

    def recover(self) -> None:
        """Go back to the last weights that were measured and found finite, before any edits to them."""
        self.restore(self._last_good)

    def restore(self, saved: State) -> None:
        self.state.become(saved)
        self.fault, self.planned, self._undo = None, [], []
        self._last_good = saved
        untouched = self.history[-1]["examples"] == self.step * self.experiment.batch_size and not any(
            isinstance(event, Edit) and event.step == self.step for event in saved.events
        )
        self._measured_weights = saved.weights if untouched else {}

    def to_bytes(self) -> bytes:
        self.scores(fresh=True, thorough=False)  # finds the fault, if an edit has not been measured yet
        if self.fault:
            raise UntaughtError("These weights are not finite. Go back to the last good ones before saving.")
        return runfile.write(runfile.Stored(self.demo, self.settings, self.data, self.state))

    @classmethod
    def from_bytes(cls, content: bytes) -> "Run":
        stored = runfile.read(content)
        run = cls(stored.demo, data=stored.data, **find_demo(stored.demo).complete(stored.settings))
        runfile.check_fits(stored.state, run.state)
        for event in stored.state.events:
            run.check(event)
        run.restore(stored.state)
        return run

    def save(self, path: str | PathLike[str]) -> None:
        """Write the run file. An existing file is replaced only once the new one is complete."""
        write_whole(Path(path), self.to_bytes())

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.current_settings.items())
        return f"<Run {self.demo} ({settings}) at step {self.step}>"

    def plot(self, *metrics: str) -> plotting.Plot:
        """The named metrics against examples seen; by default, the demo's main curves."""
        curves = {
            name: [record.get(name, math.nan) for record in self.history]
            for name in metrics or self.experiment.curves
        }
        seen = [record["examples"] for record in self.history]
        return plotting.plot(curves, x=seen, xlabel=f"{self.experiment.unit} seen")

    def _repr_html_(self) -> str:
        return plotting.summary(repr(self)[1:-1], self.metrics(), self.plot())

    def _catch_up(self) -> None:
        while self.planned and self.planned[0].step <= self.step:
            self._apply(self.planned.pop(0))

    def _apply(self, event: Event) -> None:
        events = self.state.events
        if isinstance(event, Edit):
            if not self._undo:
                before = self.state.copy()
                self._unedited = before.weights
                if not self.fault and _finite(before.weights):
                    self._last_good = before
            self._undo.append(event)
            event.apply(self.state.weights)
            events.append(event)
        elif event.step == 0:
            self.settings[event.name] = event.value
        else:
            # Only the last position of a slider between two steps has any effect.
            events[:] = [
                e
                for e in events
                if not (isinstance(e, Change) and (e.step, e.name) == (event.step, event.name))
            ]
            if self.current_settings[event.name] != event.value:
                events.append(event)

    def _measure(self, thorough: bool) -> Metrics:
        with np.errstate(all="ignore"):
            measured = self.experiment.measure(thorough)
        if not _finite(self.state.weights):
            self._fail("largest weight")
        elif not all(map(math.isfinite, measured.values())):
            self._fail("held-out loss")
        return measured

    def _record(self) -> None:
        state = self.state
        record = {"examples": state.step * self.experiment.batch_size, **self._measure(self.at_lap_end)}
        if self.fault:
            return
        if recent := state.gradient_norms[-self.experiment.measure_every :]:
            record["gradient_norm"] = sum(recent) / len(recent)
        state.history.append(record)
        if self.experiment.keeps_past_weights:
            state.past_weights.append(copy.deepcopy(state.weights))
        self._last_good = state.copy()
        self._measured_weights = self._last_good.weights

    def _fail(self, what: str) -> None:
        edited = any(isinstance(event, Edit) for event in self.state.events)
        cause = "An edit made some weights too large" if edited else "The weights grew too large"
        stopped = f"Stopped at step {self.step}: the {what} is no longer a finite number."
        self.fault = f"{stopped} {cause} for the arithmetic."


def _finite(weights: Weights) -> bool:
    return all(np.isfinite(weight).all() for weight in weights.values())


def _same(weights: Weights, others: Weights) -> bool:
    return bool(others) and all(np.array_equal(weight, others[name]) for name, weight in weights.items())


def _as_number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan  # which the edit's own check then refuses


def _as_range(given: Any, size: int) -> tuple[int, int]:
    try:
        first, end = (0, size) if given is None else map(operator.index, given)
    except (TypeError, ValueError):
        raise UntaughtError("rows and columns are pairs of whole numbers: (first, past the last).") from None
    return first, end


def _as_text(data: str | CallingGame | PathLike[str]) -> str:
    if isinstance(data, CallingGame):
        return data.to_json()
    if isinstance(data, PathLike):
        return read_file(Path(data))
    if not isinstance(data, str) or _FILE_NAME.fullmatch(data):
        raise UntaughtError("data must be the text itself, a pathlib.Path to a file, or a CallingGame.")
    return data


def train(demo: str, **settings: Any) -> Run:
    """Make a `Run` and train it to the end."""
    return Run(demo, **settings).train()


def load(path: str | PathLike[str]) -> Run:
    """Open a run file written by `Run.save`, by `untaught train --save`, or by a page."""
    runfile.check_size(Path(path).stat().st_size)
    return Run.from_bytes(Path(path).read_bytes())
