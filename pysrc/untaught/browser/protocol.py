"""The worker's one entry point. Requests and replies are JSON text, with any files' bytes beside it."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from untaught import folders
from untaught.basics import Json, UndecidedError, UntaughtError
from untaught.browser.looks import explained
from untaught.browser.session import Session
from untaught.browser.training_session import TrainingSession
from untaught.training.demos import demo_names

_sessions: dict[str, Session] = {}

for _folder in (folders.HOME.parents[1] / "untaught-guests").glob("*"):  # where a page unpacks other people's
    folders.add(_folder)


def to_json(value: Any, files: list[bytes] | None = None) -> str:
    """NumPy values become plain ones, numbers that are not finite become null, and bytes join the `files`."""

    def plain(item: Any) -> Any:
        if isinstance(item, np.ndarray | np.generic):
            return item.tolist()
        if files is None or not isinstance(item, bytes):
            raise TypeError(f"A figure’s data cannot hold a {type(item).__name__}.")
        files.append(item)
        return {"$file": len(files) - 1}

    try:
        return json.dumps(value, allow_nan=False, separators=(",", ":"), default=plain)
    except ValueError:
        return json.dumps(json.loads(json.dumps(value, default=plain), parse_constant=lambda _: None))


def new_session(article: str) -> Session:
    return TrainingSession(article) if article in demo_names() else Session()


def _session_for(request: Json) -> Session:
    name = str(request.get("session", request["demo"]))
    if name not in _sessions:
        _sessions[name] = new_session(request["demo"])
    return _sessions[name]


def handle(text: str, files: Sequence[Any] = ()) -> tuple[str, list[bytes]]:
    return respond(_session_for, text, files)


def respond(
    session_for: Callable[[Json], Session], text: str, files: Sequence[Any]
) -> tuple[str, list[bytes]]:
    """Carry out a command, if there is one, and report what is on show; then work on any `looks`."""
    request = json.loads(
        text, object_hook=lambda item: bytes(files[item["$file"]]) if "$file" in item else item
    )
    session, made = session_for(request), list[bytes]()
    reply: Json = {}
    if command := request.get("command"):
        try:
            reply["result"] = getattr(session, command)(**request.get("args", {}))
        except Exception as error:
            if not isinstance(error, UntaughtError) and not folders.blame(error):
                raise
            reply["error"] = explained(error)
            if isinstance(error, UndecidedError):
                reply["result"] = {"choices": error.choices, "table": error.table}
        reply |= session.report()
    reply["looks"] = session.looks.take(request.get("looks", {}))
    return to_json(reply, made), made
