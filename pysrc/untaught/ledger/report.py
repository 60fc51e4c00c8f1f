"""A ledger in words: for the terminal, for docs/results.md, and for the articles to quote.

`python -m untaught.ledger.report site/results.json` prints the docs page.
"""

import json
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from rich.table import Table

from untaught.basics import Json
from untaught.ledger.claims import YES

_COLUMNS = ("Claim", "Published", "Ours: median [range]", "Holds if", "Holds in", "Verdict")
_PREFACE = """\
# Results

Every claim of the two essays, *Nobody Taught It Grammar* and *Clockwork and dice: a language model where we
know every rule*, measured again on seeds 1, 2, 3 and so on. Rows marked "not published" or "in theory" are
our own questions. A claim *holds* if nine runs in ten bear it out, and *fails* if at most one in ten does.
Our recipes are not the essays' own, so a failure shows that a finding does not carry over, not that it was
misreported.

The runs are native, in float32. A browser or another processor rounds differently, and training magnifies
that, so a seed reaches much the same scores there but may share the work among its heads in another way.
Head ablations zero the head and are scored on 32 held-out rounds; final losses use 1,000.

This page and every "in N of M runs" in the articles are made from `site/results.json`. To renew them:

```sh
untaught reproduce --json > site/results.json
python -m untaught.ledger.report site/results.json > docs/results.md
```
"""


def _number(value: float, style: str) -> str:
    return format(value, style).replace(".0%", "%")


def _measured(entry: Json) -> str:
    if entry["style"] == YES or not entry["median_low_high"]:
        return "–"
    return "{} [{} to {}]".format(*(_number(value, entry["style"]) for value in entry["median_low_high"]))


def _criterion(entry: Json) -> str:
    if entry["style"] == YES:
        return "true"
    low, high = (
        bound if bound is None else _number(bound, entry["style"]) for bound in entry["holds_between"]
    )
    return f"≥ {low}" if high is None else f"≤ {high}" if low is None else f"{low} to {high}"


def _count(entry: Json) -> str:
    return f"{len(entry['holds_in_seeds'])} of {entry['runs']}"


def _sections(ledger: Json) -> Iterator[tuple[str, list[tuple[str, ...]]]]:
    for section, entries in groupby(ledger.values(), lambda entry: entry["section"]):
        rows: list[tuple[str, ...]] = []
        for entry in entries:
            share = len(entry["holds_in_seeds"]) / entry["runs"]
            verdict = "holds" if share >= 0.9 else "fails" if share <= 0.1 else "varies"
            rows.append(
                (
                    entry["claim"],
                    entry["published"],
                    _measured(entry),
                    _criterion(entry),
                    _count(entry),
                    verdict,
                )
            )
        yield section, rows


def table(ledger: Json) -> Table:
    printed = Table(*_COLUMNS)
    for section, rows in _sections(ledger):
        printed.add_row(section, style="bold")
        for row in rows:
            printed.add_row(*row, end_section=row is rows[-1])
    return printed


def markdown(ledger: Json) -> str:
    lines = [_PREFACE]
    for section, rows in _sections(ledger):
        cells = [_COLUMNS, ("---",) * len(_COLUMNS), *rows]
        lines += [f"## {section}\n", *(f"| {' | '.join(row)} |" for row in cells), ""]
    return "\n".join(lines)


class Quotes:
    """What an article may say about a claim, by its key."""

    def __init__(self, ledger: Json) -> None:
        self.ledger = ledger

    def count(self, key: str) -> str:
        return f"{_count(self.ledger[key])} runs"

    def median(self, key: str) -> str:
        return _number(self.ledger[key]["median_low_high"][0], self.ledger[key]["style"])

    def spread(self, key: str) -> str:
        entry = self.ledger[key]
        return "{} to {}".format(*(_number(value, entry["style"]) for value in entry["median_low_high"][1:]))


if __name__ == "__main__":
    print(markdown(json.loads(Path(sys.argv[1]).read_bytes())), end="")
