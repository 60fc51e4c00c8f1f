"""The worker's one entry point. Requests and replies are JSON text, so no Python object crosses over."""

import json
import math
from typing import Any

import numpy as np

from untaught.basics import Json, UntaughtError
from untaught.browser.session import Session
from untaught.browser.views import VIEWS

_sessions: dict[str, Session] = {}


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


def look(session: Session, view: str, arguments: Json) -> Json:
    try:
        with np.errstate(all="ignore"):
            return VIEWS[view](session.run, **arguments)
    except UntaughtError as error:
        return {"error": str(error)}


def handle(text: str) -> str:
    """Carry out a command, if there is one; then, if views are asked for, report the run and those views."""
    request = json.loads(text)
    if request["demo"] not in _sessions:
        _sessions[request["demo"]] = Session(request["demo"])
    session = _sessions[request["demo"]]
    reply: Json = {}
    if command := request.get("command"):
        try:
            reply["result"] = getattr(session, command)(**request.get("args", {}))
        except UntaughtError as error:
            reply["error"] = str(error)
    if "views" in request:
        reply["frame"] = session.frame()
        wanted = {} if session.run.fault else request["views"]
        reply["views"] = {view: look(session, view, arguments) for view, arguments in wanted.items()}
    return to_json(reply)
