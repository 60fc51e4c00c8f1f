"""One panel's run, and every command the page can give it."""

import base64
import time
from typing import Any

from untaught.basics import Job, Json, UntaughtError
from untaught.browser import exports, jobs
from untaught.browser.link import last_step, open_link, write_link
from untaught.training.demos import find_demo
from untaught.training.events import Change
from untaught.training.run import Run
from untaught.training.settings import Settings
from untaught.worlds.presets import PRESETS
from untaught.worlds.reading import NO_HEADER, decode

# About a minute and a half of arithmetic. A link that asks for more waits for the reader to press Begin.
MOST_UNASKED_OPERATIONS = 3e12


class Session:
    run: Run

    def __init__(self, demo: str) -> None:
        self.demo = find_demo(demo)
        self.runs = 0  # counts up when the run is replaced
        self.revision = 0  # counts up when anything about it changes
        self.replay_to = 0
        self.training = False
        self._jobs: dict[str, Job] = {}
        self._metrics: tuple[int, bool, Json] = (-1, False, {})

    def _use(self, run: Run, replay_to: int = 0) -> None:
        self.run, self.replay_to, self.training = run, replay_to, False
        self.runs += 1
        self.revision += 1

    def _changed(self) -> None:
        """The reader has taken over from any link that was replaying."""
        self.revision += 1
        self.replay_to = 0

    def open(self, link: str) -> Json:
        opened = open_link(self.demo, link)
        self._use(opened.run, opened.step)
        most_tokens = opened.step * self.run.experiment.batch_size * self.run.model.cfg.n_ctx
        operations = 6 * self.run.model.parameters * most_tokens
        return {"problems": opened.problems, "long": operations > MOST_UNASKED_OPERATIONS}

    def restart(self, settings: Settings) -> None:
        self._use(Run(self.demo.name, data=self.run.data, **self.run.current_settings | settings))

    def use_data(self, content: str, name: str, as_pairs: bool = False) -> None:
        run = Run(self.demo.name, data=decode(base64.b64decode(content), name), **self.run.settings)
        if as_pairs and not getattr(run.world, "pairs", None):
            raise UntaughtError(f"{NO_HEADER} Add one, or paste plain sentences under “Your text”.")
        self._use(run)

    def use_preset(self, name: str) -> None:
        self._use(Run(self.demo.name, data=PRESETS[name](), **self.run.settings))

    def load(self, content: str) -> None:
        run = Run.from_bytes(base64.b64decode(content))
        if run.demo != self.demo.name:
            raise UntaughtError(f"This run file belongs to the {run.demo} demo. Open it on that page.")
        self._use(run)

    def change(self, name: str, value: float) -> None:
        self.run.change(**{name: value})
        self._changed()

    def advance(self, steps: int, seconds: float) -> None:
        """Train for so many steps or so long, but never through the end of a lap or of a replay."""
        run, deadline = self.run, time.perf_counter() + seconds
        goal = min(run.step + steps, self.replay_to or run.lap_end, last_step(self.demo, run))
        while run.step < goal and not run.fault:
            run.advance()
            self.revision += 1
            if time.perf_counter() >= deadline:
                break
        arrived = run.step == self.replay_to if self.replay_to else run.at_lap_end
        self.training = not (arrived or run.fault or run.step >= last_step(self.demo, run))
        if not self.training:
            self.replay_to = 0

    def step(self) -> None:
        self.advance(1, 0)
        self.pause()

    def pause(self) -> None:
        self.training = False

    def edit(
        self, weight: str, action: str, value: float, rows: tuple[int, int], columns: tuple[int, int]
    ) -> None:
        self.run.edit(weight, action, value, rows, columns)
        self.pause()
        self._changed()

    def undo(self, everything: bool) -> None:
        for _ in range(self.run.undoable if everything else 1):
            self.run.undo()
        self._changed()

    def recover(self) -> None:
        self.run.recover()
        self._changed()

    def try_text(self, text: str) -> None:
        """Refuse a typed sentence that the model could not read. Empty text means the usual example."""
        if text:
            self.run.world.read(text)

    def link(self) -> str:
        return write_link(self.demo, self.run)

    def csv(self) -> str:
        return exports.curves_csv(self.run)

    def save(self) -> str:
        return base64.b64encode(self.run.to_bytes()).decode()

    def start_job(self, name: str, settings: Settings) -> None:
        self._jobs[name] = jobs.hunt(self.run) if name == "hunt" else jobs.SWEEPS[name](settings)

    def continue_job(self, name: str, seconds: float) -> Json:
        deadline = time.perf_counter() + seconds
        progress, found = 1.0, None
        for progress, found in self._jobs[name]:
            if progress < 1 and time.perf_counter() >= deadline:
                return {"progress": progress, "found": found, "done": False}
        self.end_job(name)
        return {"progress": progress, "found": found, "done": True}

    def end_job(self, name: str) -> None:
        self._jobs.pop(name, None)

    def metrics(self) -> dict[str, Any]:
        """While training, the last regular measurement; at rest, one of the very weights on show."""
        if self._metrics[:2] != (self.revision, self.training):
            # A small sample, so that an edit is answered at once. The panel says how many were scored.
            scores = self.run.scores(fresh=not self.training, thorough=False)
            self._metrics = (self.revision, self.training, scores)
        return self._metrics[2]

    def frame(self) -> Json:
        run, experiment, metrics = self.run, self.run.experiment, self.metrics()
        return {
            "run": self.runs,
            "revision": self.revision,
            "settings": run.current_settings,
            "step": run.step,
            "steps": experiment.steps,
            "batch": experiment.batch_size,
            "unit": experiment.unit,
            "training": self.training and not run.fault,
            "replayTo": self.replay_to,
            "atEnd": run.at_lap_end,
            "atLimit": run.step >= last_step(self.demo, run),
            "fault": run.fault,
            "undoable": run.undoable,
            "metrics": metrics,
            "history": run.history,
            "changes": [vars(event) for event in run.state.events if isinstance(event, Change)],
            "edits": [event.step for event in run.state.events if not isinstance(event, Change)],
        }
