import os
import shutil
from pathlib import Path


def copy_of_site(site, place):
    """Its assets are nearly all of its size and never change, so they are only linked."""

    def copy(source, target):
        return (os.link if "assets" in Path(source).parts else shutil.copy2)(source, target)

    return shutil.copytree(site, place, copy_function=copy)
