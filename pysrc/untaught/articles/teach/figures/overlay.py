"""A whole class's runs on one chart, from their links or their run files."""

import base64
from typing import TypedDict

from untaught.basics import Json, Metrics, UntaughtError, Work, quoted
from untaught.training.demos import demo_names, find_demo
from untaught.training.events import edits
from untaught.training.link import open_link
from untaught.training.run import Run

TITLE = "The whole class on one chart"
TRAINED = False


class Entry(TypedDict):
    name: str
    demo: str
    unit: str
    settings: dict[str, int | float | str]
    changes: int
    edits: int
    metrics: Metrics
    curves: dict[str, list[tuple[float, float]]]


class Payload(TypedDict):
    entries: list[Entry]


def _replayed(address: str) -> Work[Run]:
    page, mark, link = address.partition("#")
    demo = next(
        (part for part in reversed(page.removesuffix(".html").split("/")) if part in demo_names()), None
    )
    if not mark or not demo:
        raise UntaughtError(f"{quoted(address)} is not a link from a panel’s Copy link.")
    fields = "&".join(field for field in link.split("&") if not field.startswith(("theme=", "controls=")))
    opened = open_link(find_demo(demo), fields)
    if opened.problems:
        raise UntaughtError(opened.problems[0])
    if not opened.step:
        raise UntaughtError("That link is of an untrained model. Copy it after training.")
    yield from opened.run.training(opened.step)
    return opened.run


def work(task: Json) -> Work[Entry]:
    run = (
        Run.from_bytes(base64.b64decode(task["content"]))
        if "content" in task
        else (yield from _replayed(task["link"]))
    )
    edited = len(edits(run.state.events))
    return Entry(
        name=task["name"] or f"seed {run.settings['seed']}",
        demo=run.demo,
        unit=run.experiment.unit,
        settings=run.settings,
        changes=len(run.state.events) - edited,
        edits=edited,
        metrics=(yield from run.now().scoring(thorough=False)),
        curves={
            name: [(record["examples"], record[name]) for record in run.history if name in record]
            for name in run.experiment.curves
            if name != "floor"
        },
    )


def gather(results: list[Entry]) -> Payload:
    return Payload(entries=results)
