"""A run as something to take away: its curves as CSV, or a script that repeats it."""

import csv
import io

from untaught.training.events import Change
from untaught.training.run import Run

LONGEST_INLINE_DATA = 2_000


def curves_csv(run: Run) -> str:
    # A reader's group name only ever follows a metric's name, so no cell can start a spreadsheet formula.
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for record in run.history for name in record)))
    writer.writeheader()
    writer.writerows(run.history)
    return text.getvalue()


def script(run: Run) -> str:
    lines, arguments = ["import untaught", ""], [f"{name}={value!r}" for name, value in run.settings.items()]
    if len(run.data) > LONGEST_INLINE_DATA:
        lines += ["# Your data is in the run file: press “Save run” and put it beside this script."]
        lines += [f"data = untaught.load('{run.demo}-run.npz').data"]
    elif run.data:
        lines.append(f"data = {run.data!r}")
    lines.append(
        f"run = untaught.Run({', '.join([repr(run.demo), *arguments, *['data=data'] * bool(run.data)])})"
    )
    step = 0
    for event in run.state.events:
        if event.step > step:
            lines.append(f"run.train({event.step - step})")
            step = event.step
        if isinstance(event, Change):
            lines.append(f"run.change({event.name}={event.value!r})")
        else:
            block = f"rows=({event.top}, {event.bottom}), columns=({event.left}, {event.right})"
            lines.append(f"run.edit({event.weight!r}, {event.action!r}, {event.value!r}, {block})")
    if run.step > step or run.step == 0:
        lines.append(f"run.train({run.step - step or ''})")
    return "\n".join([*lines, "print(run.metrics())", ""])
