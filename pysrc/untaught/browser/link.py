"""A link holds a whole experiment: settings, data, the step reached, and what was done on the way."""

import base64
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from untaught.basics import UntaughtError, quoted
from untaught.training.events import Event, read_event, write_event
from untaught.training.experiment import Demo
from untaught.training.run import Run
from untaught.training.settings import Setting, Settings

VERSION = 1
MOST_EVENTS = 500
MOST_DATA_CHARACTERS, MOST_DATA_BYTES = 8_000, 500_000  # packed, and unpacked
MOST_PROBLEMS = 8
SPEED = Setting("speed", "Speed", "normal", choices=("slow", "normal", "fast", "max"))

_USE_THE_FILE = "Save the run file and share that instead."


@dataclass
class Opened:
    run: Run
    step: int
    problems: list[str] = field(default_factory=list)


def last_step(demo: Demo, run: Run) -> int:
    return demo.laps * run.experiment.steps


def write_link(demo: Demo, run: Run) -> str:
    if len(run.state.events) > MOST_EVENTS or run.step > last_step(demo, run):
        raise UntaughtError(f"This run has too many steps or changes for a link. {_USE_THE_FILE}")
    events = ",".join(map(write_event, run.state.events))
    optional = {"step": run.step, "events": events, "data": run.data and _pack(run.data)}
    return urlencode(
        {"v": VERSION, **run.settings, **{key: value for key, value in optional.items() if value}}, safe=":,"
    )


def open_link(demo: Demo, link: str) -> Opened:
    """Apply all that is valid, and name the rest."""
    query = link.removeprefix("#") if "=" in link else ""  # otherwise it is a place in the article
    fields = {key.strip().lower(): value for key, value in parse_qsl(query, keep_blank_values=True)}
    problems: list[str] = []
    if (version := fields.pop("v", str(VERSION))) != str(VERSION):
        problems.append(
            f"This link has format {quoted(version)}; this page reads format {VERSION}, "
            "so it may replay differently."
        )
    step, events = fields.pop("step", "0"), fields.pop("events", "")
    packed = fields.pop("data", "") if demo.takes_data else ""

    settings: Settings = {}
    for name, value in fields.items():
        with _noting(problems):
            settings[name] = (SPEED if name == SPEED.name else demo.setting(name)).parse(value)
    settings.pop(SPEED.name, None)  # the page applies it
    run = None
    with _noting(problems):
        run = Run(demo.name, data=_unpack(packed) if packed else "", **settings)
    opened = Opened(run or Run(demo.name, **settings), 0, problems)
    with _noting(problems):
        opened.step = Setting("step", "Step", 0, 0, last_step(demo, opened.run)).parse(step)
    opened.run.plan(_read_events(events, opened))
    if len(problems) > MOST_PROBLEMS:
        problems[MOST_PROBLEMS:] = [f"There are {len(problems) - MOST_PROBLEMS} more such problems."]
    return opened


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    """Turn bad input into an entry on a list, and carry on."""
    try:
        yield
    except UntaughtError as error:
        problems.append(str(error))


def _read_events(text: str, opened: Opened) -> list[Event]:
    events, parts = [], [part for part in text.split(",") if part]
    if len(parts) > MOST_EVENTS:
        opened.problems.append(f"events has more than {MOST_EVENTS} entries; the later ones were left out.")
    for part in parts[:MOST_EVENTS]:
        with _noting(opened.problems):
            event = read_event(part)
            opened.run.check(event)
            if event.step > opened.step:
                raise UntaughtError(f"{quoted(part)} comes after the link’s last step.")
            events.append(event)
    return events


def _pack(data: str) -> str:
    content = data.encode()
    if len(content) <= MOST_DATA_BYTES:
        packed = base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")
        if len(packed) <= MOST_DATA_CHARACTERS:
            return packed
    raise UntaughtError(f"Your data is too big for a link. {_USE_THE_FILE}")


def _unpack(packed: str) -> str:
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(
            base64.urlsafe_b64decode(packed[:MOST_DATA_CHARACTERS] + "=="), MOST_DATA_BYTES + 1
        )
        if inflater.eof and len(content) <= MOST_DATA_BYTES:
            return content.decode()
    except (ValueError, zlib.error):
        pass
    raise UntaughtError("data is cut short, damaged or too large for a link.")
