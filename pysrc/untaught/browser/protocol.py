"""The worker's one entry point. Requests and replies are JSON text, so no Python object crosses over."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from untaught import folders
from untaught.basics import Json, UndecidedError, UntaughtError
from untaught.browser.session import Session
from untaught.browser.viewer import explained

_sessions: dict[str, Session] = {}

for _folder in (folders.HOME.parents[1] / "untaught-guests").glob("*"):  # where a page unpacks other people's
    folders.add(Path(_folder))


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: Any) -> str:
    """NumPy values become plain ones, and numbers that are not finite become null."""
    try:
        return json.dumps(value, allow_nan=False, separators=(",", ":"), default=lambda x: x.tolist())
    except ValueError:
        return json.dumps(_plain(value))


def handle(text: str) -> str:
    """Carry out a command, if there is one; then, if views are asked for, report the run and those views."""
    request = json.loads(text)
    if request["demo"] not in _sessions:
        _sessions[request["demo"]] = Session(request["demo"])
    session = _sessions[request["demo"]]
    reply: Json = {}
    if command := request.get("command"):
        try:
            reply["result"] = session.obey(command, request.get("args", {}))
        except Exception as error:
            if not isinstance(error, UntaughtError) and not folders.blame(error):
                raise
            reply["error"] = explained(error)
            if isinstance(error, UndecidedError):
                reply["result"] = {"choices": error.choices, "columns": error.columns}
    if "views" in request and not hasattr(session, "run"):
        reply["views"] = {}
    elif "views" in request:
        reply["frame"] = session.frame()
        reply["views"] = session.look(request["views"])
    return to_json(reply)
