"""A copy of what the project ships, for tests that install or change it."""

import shutil

from support.documents import ROOT


def copy_project(target):
    for name in ("pysrc", "site"):
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, target)
    return target
