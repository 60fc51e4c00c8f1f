"""Run pytest on the cut-down runtime, lending the tests the modules that it lacks but never the product.

The arguments are a folder of tests, then any for pytest.
"""

import builtins
import os
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

SPARE = ["/spare/stock/python_stdlib.zip", *map(str, Path("/spare/wheel").glob("*.whl")), "/spare/packages"]
ordinary_import = builtins.__import__


class SpareFinder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        package = name.split(".")[:-1]
        return PathFinder.find_spec(name, ["/".join([root, *package]) for root in SPARE])


def is_spare(module):
    return isinstance(module, ModuleType) and (vars(module).get("__file__") or "").startswith("/spare/")


def on_behalf_of_product(frame):
    """Look outwards, through NumPy and the shipped standard library, for whoever wants the import."""
    while frame and not frame.f_code.co_filename.startswith(("/spare/", "/tests/")):
        if frame.f_globals.get("__name__", "").split(".")[0] == "untaught":
            return True
        frame = frame.f_back
    return False


def guarded_import(name, globals=None, locals=None, fromlist=(), level=0):
    module = ordinary_import(name, globals, locals, fromlist, level)
    members = [vars(module).get(member) for member in fromlist or ()]
    for reached in filter(is_spare, [module, None if level else sys.modules.get(name), *members]):
        if on_behalf_of_product(sys._getframe(1)):
            raise ModuleNotFoundError(
                f"{reached.__name__} is not shipped. Add it to ON_DEMAND in site/tools/pack_runtime.py."
            )
    return module


def main():
    sys.dont_write_bytecode, sys.pycache_prefix = False, "/library/bytecode"  # for the next start of pytest
    sys.meta_path.append(SpareFinder)
    builtins.__import__ = guarded_import
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"

    import numpy as np
    import pytest

    np.linalg._umath_linalg._ilp64 = False  # numpy.testing reads this from a module that is left empty
    options = "-q --import-mode=importlib --capture=sys --tb=short -p no:cacheprovider -p no:faulthandler"
    os.chdir(sys.argv[1])
    if code := pytest.main([*options.split(), "--confcutdir=.", *sys.argv[2:]]):
        raise RuntimeError(f"pytest ended with {code!r}")


main()
