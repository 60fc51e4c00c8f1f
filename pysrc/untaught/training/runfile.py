"""The run file: one .npz with a JSON header and plain arrays. Nothing in it is pickled."""

import io
import json
import math
from typing import Any, NamedTuple

import numpy as np

from untaught.basics import Array, UntaughtError
from untaught.nn.model import Weights
from untaught.training.events import read_event, write_event
from untaught.training.settings import Settings
from untaught.training.state import State

FORMAT, VERSION = "untaught-run", 1
MOST_BYTES = 100_000_000  # packed or unpacked

_DAMAGED = "This run file is damaged or cut short. Save or download it again."
_FOREIGN = "This is not an Untaught run file. Choose a .npz saved by a panel or by “untaught train --save”."


class Stored(NamedTuple):
    demo: str
    settings: Settings
    data: str
    state: State


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise UntaughtError(f"That is too large for a run file: the limit is {MOST_BYTES // 10**6} MB.")


def write(stored: Stored) -> bytes:
    state = stored.state
    header = {
        "format": FORMAT,
        "version": VERSION,
        "demo": stored.demo,
        "settings": stored.settings,
        "step": state.step,
        "events": [write_event(event) for event in state.events],
        "history": state.history,
    }
    arrays: dict[str, Any] = {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "data": np.frombuffer(stored.data.encode(), np.uint8),
        "gradient_norms": np.array(state.gradient_norms, np.float64),
    }
    for name, weight in state.weights.items():
        arrays[f"weights/{name}"], arrays[f"optimiser/{name}"] = weight, state.memory[name]
        if state.past_weights:
            arrays[f"past/{name}"] = np.stack([past[name] for past in state.past_weights])
    check_size(sum(array.nbytes for array in arrays.values()))
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    return content.getvalue()


def read(content: bytes) -> Stored:
    check_size(len(content))
    if not content.startswith(b"PK"):
        raise UntaughtError(_FOREIGN)
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            check_size(sum(member.file_size for member in archive.zip.infolist()))
            header = _header(archive)
            arrays = {name: archive[name] for name in archive.files}
        return Stored(
            str(header["demo"]),
            dict(header["settings"]),
            arrays["data"].tobytes().decode(),
            _state(header, arrays),
        )
    except UntaughtError:
        raise
    except Exception:  # zipfile, its decompressors and NumPy's header parser each have errors of their own
        raise UntaughtError(_DAMAGED) from None


def _header(archive: Any) -> dict[str, Any]:
    try:
        header = json.loads(archive["header"].tobytes().decode())
    except (KeyError, ValueError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise UntaughtError(_FOREIGN)
    if header["version"] > VERSION:
        raise UntaughtError(
            f"This run file is from a newer Untaught (format {header['version']}; "
            f"this one reads {VERSION}). Update to open it."
        )
    return header


def _state(header: dict[str, Any], arrays: dict[str, Array]) -> State:
    def under(folder: str) -> Weights:
        return {name.removeprefix(folder): array for name, array in arrays.items() if name.startswith(folder)}

    history, past = [dict(record) for record in header["history"]], under("past/")
    norms = [float(norm) for norm in arrays["gradient_norms"]]
    events = [read_event(text) for text in header["events"]]
    if not (
        history
        and header["step"] == len(norms)
        and all(event.step <= len(norms) for event in events)
        and all(math.isfinite(value) for record in history for value in record.values())
        and all(np.isfinite(array).all() for array in arrays.values())
    ):
        raise UntaughtError(_DAMAGED)
    past_weights = [
        {name: stack[i] for name, stack in past.items()} for i in range(len(history) if past else 0)
    ]
    return State(under("weights/"), under("optimiser/"), len(norms), events, history, norms, past_weights)


def check_fits(stored: State, fresh: State) -> None:
    """Refuse a state that could not have come from the run that its own settings describe."""

    def layout(arrays: Weights) -> dict[str, Any]:
        return {name: (array.shape, array.dtype) for name, array in arrays.items()}

    if not (
        layout(stored.memory) == layout(fresh.memory)
        and all(
            layout(weights) == layout(fresh.weights) for weights in [stored.weights, *stored.past_weights]
        )
        and bool(stored.past_weights) == bool(fresh.past_weights)
        and all(record.keys() >= fresh.history[0].keys() for record in stored.history)
    ):
        raise UntaughtError(_DAMAGED)
