"""Runs the cells of the Python page. All they show leaves as JSON lines, which the page treats as text."""

import ast
import io
import json
import linecache
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from itertools import count
from typing import Any

from untaught.plotting import Plot
from untaught.training.run import Run

MOST_CHARACTERS = 20_000

_executions = count(1)
_names: dict[str, Any] = {"__name__": "__main__"}


class _Output(io.TextIOBase):
    def __init__(self) -> None:
        self.page, self.room = sys.stdout, MOST_CHARACTERS

    def send(self, kind: str, text: str) -> None:
        print(json.dumps({"kind": kind, "text": text}), file=self.page, flush=True)

    def write(self, text: str) -> int:
        if self.room > 0:
            self.send(
                "text",
                text[: self.room] + ("\n[no more output is shown]\n" if len(text) >= self.room else ""),
            )
            self.room -= len(text)
        return len(text)

    def show(self, value: object) -> None:
        if not isinstance(value, Plot | None):
            self.write(f"{value!r}\n")
        if isinstance(value, Plot | Run):
            self.send("picture", (value.plot() if isinstance(value, Run) else value).svg)


def run_cell(code: str) -> None:
    """Run the code, and show the value of its last line as a notebook would."""
    # A name for each execution, so that a traceback through an earlier cell quotes that cell's lines.
    output, cell = _Output(), f"<cell {next(_executions)}>"
    linecache.cache[cell] = (len(code), None, code.splitlines(keepends=True), cell)
    try:
        with redirect_stdout(output), redirect_stderr(output):
            tree = compile(code, cell, "exec", ast.PyCF_ONLY_AST)
            assert isinstance(tree, ast.Module)
            last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
            exec(compile(tree, cell, "exec"), _names)
            if isinstance(last, ast.Expr):
                output.show(eval(compile(ast.Expression(last.value), cell, "eval"), _names))
    except BaseException as error:
        inside = error.__traceback__ and error.__traceback__.tb_next
        output.send(
            "error", "".join(traceback.format_exception(type(error), error, inside))[-MOST_CHARACTERS:]
        )
