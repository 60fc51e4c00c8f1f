"""Run Python scripts on the browser's own runtime, and so in its arithmetic, under Node."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from untaught.publish.downloads import node_modules
from untaught.publish.places import SITE
from untaught.publish.runtime import runtime_parts
from untaught.publish.tools import find

# Under Node, Pyodide reads these two from files and does not fetch them.
_AS_PYODIDE_NAMES_THEM = {"interpreter": "pyodide.asm.wasm", "stdlib": "python_stdlib.zip"}
_ENDINGS = {"\0succeeded\n": True, "\0failed\n": False}


class Script(NamedTuple):
    file: Path
    args: Sequence[str] = ()
    mounts: Mapping[str, Path] = {}  # folders of this machine, by where the script finds them
    guests: list[str] | None = None


class Outcome(NamedTuple):
    succeeded: bool
    output: str


Runner: TypeAlias = Callable[[Script], Outcome]


@contextmanager
def node() -> Iterator[Runner]:
    """Runs scripts in turn. Each gets a fresh Python, and all but the first find the interpreter compiled."""
    command = [find("node"), str(SITE / "tools/python.js")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        try:
            yield partial(_run, process)
        finally:
            process.kill()


def _run(process: "subprocess.Popen[str]", script: Script) -> Outcome:
    assert process.stdout
    parts = runtime_parts(script.guests)
    with tempfile.TemporaryDirectory() as scratch:
        archives = {role: Path(scratch, _AS_PYODIDE_NAMES_THEM.get(role, role)) for role in parts}
        for role, path in archives.items():
            path.write_bytes(parts[role])
        places = {"stock": node_modules() / "pyodide", "archives": archives, "scratch": scratch}
        print(json.dumps(places | script._asdict(), default=str), file=process.stdin, flush=True)
        printed: list[str] = []
        for line in process.stdout:
            if line in _ENDINGS:
                return Outcome(_ENDINGS[line], "".join(printed))
            printed.append(line)
        return Outcome(False, "".join(printed) or "Node stopped without a word.")
