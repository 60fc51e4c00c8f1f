"""Runs the cells of the Python page. All they show leaves as JSON lines, which the page treats as text."""

import ast
import base64
import io
import json
import linecache
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from itertools import count
from typing import Any

import numpy as np

import untaught
from untaught.plotting import Plot
from untaught.probes.shown import Labelled
from untaught.training.run import Run

MOST_CHARACTERS, MOST_LINES = 20_000, 400
_ELSEWHERE = {"matplotlib": "Use untaught.plot or untaught.heatmap, which need no library."}

_executions = count(1)


def _no_input(prompt: str = "") -> str:
    raise RuntimeError("input() cannot wait for typing on this page. Put the value in the cell instead.")


_names: dict[str, Any] = {"__name__": "__main__", "input": _no_input}


class _Output(io.TextIOBase):
    def __init__(self) -> None:
        self.page, self.room, self.lines = sys.stdout, MOST_CHARACTERS, MOST_LINES

    def send(self, kind: str, text: str) -> None:
        print(json.dumps({"kind": kind, "text": text}), file=self.page, flush=True)

    def write(self, text: str) -> int:
        if self.room > 0 and self.lines > 0:
            shown = "".join(text[: self.room].splitlines(keepends=True)[: self.lines])
            self.room, self.lines = self.room - len(shown), self.lines - shown.count("\n")
            self.send("text", shown + ("" if self.room and self.lines else "\n[no more output is shown]\n"))
        return len(text)

    def show(self, value: object) -> None:
        if isinstance(value, Labelled) and value.labels:
            value = untaught.heatmap(value, value.labels, value.labels)
        if not isinstance(value, Plot | None):
            self.write(f"{value!r}\n")
        if isinstance(value, Plot | Run):
            self.send("picture", (value.plot() if isinstance(value, Run) else value).svg)


def open_run(content: str) -> Run:
    """A saved run, under the names that the page's first cell gives to its own."""
    run = Run.from_bytes(base64.b64decode(content))
    _names.update(np=np, untaught=untaught, run=run, model=run.model, words=run.world.vocabulary)
    print("The cells now have it as run, with its model and words.")
    return run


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
        if isinstance(error, ModuleNotFoundError):
            missing = (error.name or "").split(".")[0]
            error.__notes__ = [
                _ELSEWHERE.get(missing, "This page has only NumPy, untaught and the standard library.")
            ]
        if isinstance(error, untaught.UntaughtError) and "open_run(" in code[:80]:
            return output.send("error", str(error))
        inside = error.__traceback__ and error.__traceback__.tb_next
        output.send(
            "error", "".join(traceback.format_exception(type(error), error, inside))[-MOST_CHARACTERS:]
        )
