import os
import tempfile
from pathlib import Path

import pytest

# The matrices are small, and BLAS threads only fight over them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_configure(config):
    """Before any worker starts, so that they all share one library of whole runs."""
    from support import library

    if library.PLACE not in os.environ:
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        os.environ[library.PLACE] = folder.name


@pytest.fixture(scope="module", autouse=True)
def _only_our_articles():
    """A folder that one file's tests open stays known, and would count as a demo in the next file's."""
    yield
    from untaught import folders

    folders._added.clear()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The whole site, two folders below the top of its host. One process builds it, and each has a copy."""
    import fcntl

    from support import library
    from support.copying import copy_of_site
    from untaught.publish.build import build_site

    built = Path(os.environ[library.PLACE], "site")
    with built.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (built / "embed.js").exists():
            build_site(built, offline=True)
    return copy_of_site(built, tmp_path_factory.mktemp("host") / "blog/untaught")
