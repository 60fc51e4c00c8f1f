"""A small working article to start from."""

import shutil
from pathlib import Path

from untaught import folders
from untaught.basics import UntaughtError
from untaught.publish.places import SITE


def write_starter(folder: Path) -> None:
    folders.name_of(folder)
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise UntaughtError(f"{folder} is there already, and is left as it is. Choose a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("demo.py", "page.md"):
        shutil.copyfile(SITE / "starter" / name, folder / name)
