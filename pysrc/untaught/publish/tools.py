"""Run npm, pip and Node, and keep what they make in the cache."""

import hashlib
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

from untaught.basics import UntaughtError
from untaught.publish.places import SITE, cache


class ToolError(UntaughtError):
    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


def digest(*contents: bytes) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:12]


def find(program: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise UntaughtError(
            f"{program} was not found. Install Node.js 20 or newer, which includes npm, and try again."
        )
    return path


def call(doing: str, command: Sequence[str | Path], folder: Path) -> None:
    """Run a command under a progress line. If it fails, its whole output is kept in the cache."""
    with Progress(
        SpinnerColumn(finished_text="✓"),
        "{task.description}",
        TimeElapsedColumn(),
        console=Console(stderr=True),
    ) as progress:
        task = progress.add_task(doing, total=1)
        done = subprocess.run(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
        )
        progress.update(task, completed=done.returncode == 0)
    if done.returncode:
        log = cache() / "last-failure.log"
        log.write_bytes(done.stdout)
        raise ToolError(f"{doing} failed; the details are in {log}.", done.stdout.decode(errors="replace"))


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """A folder in the cache. It gets its name only once `make` has filled it."""
    folder = cache() / name
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=cache()) as scratch:
            draft = Path(scratch) / "draft"
            draft.mkdir()
            make(draft)
            if not folder.exists():  # another build may have got there first
                draft.rename(folder)
    return folder


def squeezed(contents: Mapping[str, bytes]) -> dict[str, bytes]:
    """Compressed here, since many hosts compress nothing. Those not in the cache are done side by side."""
    kept_as = {name: f"brotli-{digest(content)}" for name, content in contents.items()}
    with tempfile.TemporaryDirectory(dir=cache()) as scratch:
        owed = [name for name in contents if not (cache() / kept_as[name]).exists()]
        for name in owed:
            Path(scratch, name).write_bytes(contents[name])
        if owed:
            call("Compressing the runtime", [find("node"), SITE / "tools/squeeze.js", *owed], Path(scratch))

        def kept(name: str) -> Path:
            return cached(kept_as[name], lambda folder: Path(scratch, name).rename(folder / "packed.bin"))

        return {name: (kept(name) / "packed.bin").read_bytes() for name in contents}
