"""The one place where a NumPy operation is swapped for its WebAssembly kernel."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar, cast

Operation = TypeVar("Operation", bound=Callable[..., Any])

_kernels_on = True


def has_kernel(definition: Operation) -> Operation:
    """Under Pyodide, offer each call to the kernel of the same name first. Natively, change nothing."""
    if sys.platform == "emscripten":
        from untaught.nn import kernels

        kernel = getattr(kernels, definition.__name__)

        @wraps(definition)
        def dispatch(*args: Any, **named: Any) -> Any:
            if _kernels_on:
                try:
                    return kernel(*args, **named)
                except NotImplementedError:
                    pass
            return definition(*args, **named)

        return cast(Operation, dispatch)
    return definition


@contextmanager
def numpy_only() -> Iterator[None]:
    """Run the NumPy definitions even where there are kernels, to compare the two."""
    global _kernels_on
    _kernels_on = False
    try:
        yield
    finally:
        _kernels_on = True
