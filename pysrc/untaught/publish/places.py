"""Where the builder's inputs are."""

from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the site inside the package; a checkout keeps it at the top.
SITE = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parents[1] / "site"


def cache() -> Path:
    return user_cache_path("untaught", ensure_exists=True)
