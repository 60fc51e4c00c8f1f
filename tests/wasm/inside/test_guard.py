"""The guard in run_pytest.py, without which a missing module would pass unnoticed."""

import numpy as np
import pytest


def as_product(source):
    exec(source, {"__name__": "untaught.example", "np": np})


@pytest.mark.parametrize(
    "source",
    [
        "import difflib",
        "from importlib import metadata",
        "import importlib.metadata",
        "np.polynomial",
    ],
)
def test_the_product_cannot_import_what_was_not_shipped(source):
    with pytest.raises(ModuleNotFoundError, match="is not shipped"):
        as_product(source)


def test_the_product_can_import_what_was():
    as_product("import json, numpy.random")


def test_tests_can_import_anything():
    import difflib

    assert difflib.__file__.startswith("/spare/")
