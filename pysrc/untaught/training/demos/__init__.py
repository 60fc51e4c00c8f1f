"""One module a demo, each with a `DEMO`. A new file here is found by its name."""

import pkgutil
from importlib import import_module

from untaught.basics import UntaughtError, quoted
from untaught.training.experiment import Demo


def demo_names() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__))


def find_demo(name: str) -> Demo:
    if name not in demo_names():
        raise UntaughtError(f"There is no demo {quoted(name)}. Choose from: {', '.join(demo_names())}.")
    return import_module(f"{__name__}.{name.replace('-', '_')}").DEMO
