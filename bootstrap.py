"""Gives build.py and check.py a private environment, so nothing is installed into the system's Python."""

import hashlib
import os
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: str | Path) -> int:
    try:
        return subprocess.run(command, check=False).returncode
    except KeyboardInterrupt:
        return 130


def prepare(extras: str = "") -> Path:
    """The environment's interpreter, with the project installed. Does nothing if that is done already."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Untaught needs Python 3.11 or newer.")
    stamp = HOME / f"installed{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted and PYTHON.exists():
        return PYTHON
    print(f"Installing Python packages into {HOME} ...", file=sys.stderr)
    # Debian's Python may come without ensurepip; the system's pip can fill the environment instead.
    own_pip = find_spec("ensurepip") is not None
    if not PYTHON.exists():
        venv.create(HOME, with_pip=own_pip, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip"] if own_pip else [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    if run(*pip, "install", "--quiet", "--editable", f"{ROOT}{extras}"):
        sys.exit(
            "The Python packages could not be installed. Check the network, and that Python has venv or pip."
        )
    stamp.write_text(wanted)
    return PYTHON
