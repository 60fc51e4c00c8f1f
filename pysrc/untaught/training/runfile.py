"""The run file: one .npz with a JSON header and plain arrays. Nothing in it is pickled."""

import io
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import numpy as np

from untaught.basics import Array, Json, UntaughtError
from untaught.nn.model import Weights
from untaught.training.events import Overwrite, edits, read_event
from untaught.training.experiment import VERSION
from untaught.training.settings import Settings
from untaught.training.timeline import Checkpoint, checkpoint_of
from untaught.training.trainer import Trainer

if TYPE_CHECKING:
    from zipfile import ZipFile

FORMAT = "untaught-run"
MOST_BYTES = 100_000_000  # packed or unpacked
MOST_TEXT_BYTES = 32_000_000  # of the header, and of the data
CHECKPOINT_BYTES = 6_000_000
_TEXTS = ("header", "data")

_DAMAGED = "This run file is damaged or cut short. Save or download it again."
_FOREIGN = "This is not an Untaught run file. Choose a .npz saved by a panel or by “untaught train --save”."


class Header(NamedTuple):
    """What it takes to make the run afresh."""

    version: int
    demo: str
    settings: Settings
    data: str
    in_browser: bool


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise UntaughtError(f"That is too large for a run file: the limit is {MOST_BYTES // 10**6} MB.")


def _under(folder: str, arrays: Weights) -> Weights:
    return {f"{folder}/{name}": array for name, array in arrays.items()}


def write(header: Header, trainer: Trainer, compressed: bool = True) -> bytes:
    state, timeline = trainer.state, trainer.timeline
    checkpoints = {each.step: each for each in timeline.fitting(CHECKPOINT_BYTES) if each.step < state.step}
    if trainer.undoable:
        checkpoints[state.step] = timeline.latest
    fields = {
        "format": FORMAT,
        **{name: value for name, value in header._asdict().items() if name != "data"},
        "step": state.step,
        "events": list(map(str, state.events)),
        "history": state.history,
        "checkpoints": sorted(checkpoints),
    }
    arrays: dict[str, Any] = {
        "header": np.frombuffer(json.dumps(fields).encode(), np.uint8),
        "data": np.frombuffer(header.data.encode(), np.uint8),
        "gradient_norms": np.array(state.gradient_norms, np.float64),
        **_under("weights", state.weights),
        **_under("optimiser", state.memory),
    }
    for step, each in checkpoints.items():
        arrays |= _under(f"at/{step}/weights", each.weights) | _under(f"at/{step}/optimiser", each.memory)
    for index, event in enumerate(state.events):
        if isinstance(event, Overwrite):
            arrays |= _under(f"overwrite/{index}", event.weights)
    check_size(sum(array.nbytes for array in arrays.values()))
    content = _archive(arrays, _TEXTS if compressed else ())
    check_size(len(content))
    return content


def _archive(arrays: Weights, deflated: tuple[str, ...]) -> bytes:
    """As `np.savez` writes it. Deflating weights too would take five times as long, to save a twelfth."""
    import zipfile

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, array in arrays.items():
            method = zipfile.ZIP_DEFLATED if name in deflated else zipfile.ZIP_STORED
            member = _header_for(array.shape, array.dtype) + array.tobytes()
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member, method)
    return content.getvalue()


@lru_cache(maxsize=64)
def _header_for(shape: tuple[int, ...], dtype: np.dtype[Any]) -> bytes:
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": dtype.str, "fortran_order": False, "shape": shape})
    return header.getvalue()


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except UntaughtError:
        raise
    except Exception:  # zipfile, its decompressors and NumPy's header parser each have errors of their own
        raise UntaughtError(_DAMAGED) from None


def _require(holds: object) -> None:
    if not holds:
        raise UntaughtError(_DAMAGED)


class _Layout(NamedTuple):
    shape: tuple[int, ...]
    by_columns: bool
    dtype: np.dtype[Any]


def _read_layout(member: IO[bytes]) -> _Layout:
    _require(np.lib.format.read_magic(member) == (1, 0))
    length = member.read(2)
    return _parsed(length + member.read(int.from_bytes(length, "little")))


@lru_cache(maxsize=64)
def _parsed(header: bytes) -> _Layout:
    """Parsing takes longer than reading a small array, and every checkpoint repeats the same few headers."""
    return _Layout(*np.lib.format.read_array_header_1_0(io.BytesIO(header)))


@contextmanager
def opened(content: bytes) -> Iterator["RunFile"]:
    check_size(len(content))
    if not content.startswith(b"PK"):
        raise UntaughtError(_FOREIGN)
    import zipfile  # here, since it brings four decompressors and would slow every panel's start

    with _as_damage():
        archive = zipfile.ZipFile(io.BytesIO(content))
        file = RunFile(archive)
    with archive:
        yield file


class RunFile:
    """No array is read before its declared shape is known to be the one that the run needs."""

    def __init__(self, archive: "ZipFile") -> None:
        check_size(sum(member.file_size for member in archive.infolist()))
        self.archive, self.names = archive, {name.removesuffix(".npy") for name in archive.namelist()}
        self.fields = fields = self._fields()
        data, in_browser = self._text("data"), fields.get("in_browser") is True
        self.header = Header(
            fields["version"], str(fields["demo"]), dict(fields["settings"]), data, in_browser
        )

    def _layout(self, name: str) -> _Layout:
        with self.archive.open(f"{name}.npy") as member:
            return _read_layout(member)

    def _array(self, name: str, shape: tuple[int, ...], dtype: Any) -> Array:
        with self.archive.open(f"{name}.npy") as member:
            layout = _read_layout(member)
            _require((layout.shape, layout.dtype) == (shape, dtype))
            flat = np.frombuffer(member.read(math.prod(shape) * layout.dtype.itemsize), dtype)
        _require(np.isfinite(flat).all())
        return flat.copy().reshape(shape, order="F" if layout.by_columns else "C")

    def _text(self, name: str) -> str:
        shape = self._layout(name).shape
        _require(math.prod(shape) <= MOST_TEXT_BYTES)
        return self._array(name, shape, np.uint8).tobytes().decode()

    def _like(self, folder: str, model: Weights) -> Weights:
        return {name: self._array(f"{folder}/{name}", each.shape, each.dtype) for name, each in model.items()}

    def _fields(self) -> Json:
        is_text = "header" in self.names and self._layout("header").dtype == np.uint8
        text = self._text("header") if is_text else ""
        fields = json.loads(text) if text.startswith("{") else {}
        if fields.get("format") != FORMAT:
            raise UntaughtError(_FOREIGN)
        if fields["version"] > VERSION:
            raise UntaughtError(
                f"This run file is from a newer Untaught (format {fields['version']}; "
                f"this one reads up to {VERSION}). Update to open it."
            )
        return fields

    def restore(self, trainer: Trainer) -> None:
        """Bring a fresh run to the stored state. It may have metrics and checkpoints that the file lacks."""
        with _as_damage():
            state, step = trainer.state, self.fields["step"]
            history = [dict(record) for record in self.fields["history"]]
            self._check_history(history, step, trainer)
            state.step, state.history = step, history
            state.gradient_norms = self._array("gradient_norms", (step,), np.float64).tolist()
            state.events = [read_event(text) for text in self.fields["events"]]
            _require(all(a.step <= b.step for a, b in pairwise(state.events)))
            for index, event in enumerate(state.events):
                _require(event.step <= step)
                if isinstance(event, Overwrite):
                    held = {n: w for n, w in state.weights.items() if f"overwrite/{index}/{n}" in self.names}
                    event.weights.update(self._like(f"overwrite/{index}", held))
            state.fill(self._like("weights", state.weights), self._like("optimiser", state.memory))
            trainer.timeline.checkpoints |= {each.step: each for each in self._checkpoints(trainer)}
            if not edits(state.events, step):
                trainer.timeline.keep(checkpoint_of(state))

    @staticmethod
    def _check_history(history: list[Json], step: int, trainer: Trainer) -> None:
        batch, lap = trainer.experiment.batch_size, trainer.experiment.steps
        _require(type(step) is int and history)
        _require(all(math.isfinite(value) for record in history for value in record.values()))
        _require(all(len(record.keys() & trainer.state.history[0].keys()) > 1 for record in history))
        seen = [record["examples"] for record in history]
        _require(seen[0] == 0 and all(0 < b - a <= lap * batch for a, b in pairwise(seen)))
        _require(0 <= step * batch - seen[-1] <= lap * batch)

    def _checkpoints(self, trainer: Trainer) -> Iterator[Checkpoint]:
        state = trainer.state
        # Format 1 could hold the weights at every measurement, without the optimiser's memory.
        if any(name.startswith("past/") for name in self.names):
            count = len(state.history)
            past = {n: self._array(f"past/{n}", (count, *w.shape), w.dtype) for n, w in state.weights.items()}
            for index, record in enumerate(state.history[1:], 1):
                step = int(record["examples"]) // trainer.experiment.batch_size
                yield Checkpoint(step, {name: stack[index] for name, stack in past.items()}, {})
        for step in dict.fromkeys(self.fields.get("checkpoints", [])):
            _require(type(step) is int and 0 <= step <= state.step)
            has_memory = any(name.startswith(f"at/{step}/optimiser/") for name in self.names)
            memory = self._like(f"at/{step}/optimiser", state.memory) if has_memory else {}
            yield Checkpoint(step, self._like(f"at/{step}/weights", state.weights), memory)
