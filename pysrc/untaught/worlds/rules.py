"""Reading a grammar's rules in NLTK's notation: `NP -> Det N [0.7] | 'they' [0.3]`."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from untaught.basics import UntaughtError, quoted

MOST_RULES, LONGEST_RULE = 5_000, 40
_SYMBOL = r"[\w/](?:[\w/^<>]|-(?!>))*"
RULE_START = re.compile(rf"\s*({_SYMBOL})\s*(?:->|→)")
_PIECE = re.compile(
    rf"""\s*(?:'(?P<a>[^']*)'|"(?P<b>[^"]*)"|[‘“’”](?P<c>[^’”]*)[’”]|\[(?P<weight>[^\]]*)\]"""
    rf"""|(?P<bar>\|)|(?P<symbol>{_SYMBOL})|(?P<comment>\#.*)|(?P<stray>\S))"""
)


@dataclass(frozen=True)
class Word:
    text: str


class Production(NamedTuple):
    left: str
    right: tuple[str | Word, ...]
    chance: float  # until the rules are normalised, a weight, or NaN where none was given
    line: int


def read_rules(text: str) -> list[Production]:
    """With each symbol's chances adding up to 1, and the start symbol's rules first."""
    rules: list[Production] = []
    start, carried = "", ""
    for number, line in enumerate([*text.splitlines(), ""], 1):
        if line.lstrip().startswith("#"):
            continue
        line, carried = f"{carried} {line}".strip(), ""
        if line.endswith("\\"):
            carried = line[:-1]
        elif directive := re.match(r"%\s*start\s+(.*)", line):
            start = directive[1]
        elif opening := RULE_START.match(line):
            rules += _alternatives(opening[1], line[opening.end() :], number)
        elif line.startswith("|") and rules:
            rules += _alternatives(rules[-1].left, line[1:], number)
        elif line:
            raise UntaughtError(
                f"Line {number} is not a rule in NLTK’s notation, which is the one that is read here. "
                "Write each like NP -> 'the' N | 'they', or start a comment with #."
            )
        if len(rules) > MOST_RULES:
            raise UntaughtError(f"Line {number} goes past the limit of {MOST_RULES:,} rules.")
    if not rules:
        raise UntaughtError("There are no rules in that. Write them like S -> NP VP, one a line.")
    if start and start not in {rule.left for rule in rules}:
        raise UntaughtError(f"%start names {quoted(start)}, which has no rule.")
    start = start or rules[0].left
    rules = sorted(_normalised(rules), key=lambda rule: rule.left != start)
    _check_symbols(rules)
    return rules


def _alternatives(left: str, text: str, line: int) -> Iterator[Production]:
    right: list[str | Word] = []
    weight = math.nan
    for piece in _PIECE.finditer(text):
        kind = str(piece.lastgroup)
        if kind == "stray":
            raise UntaughtError(
                f"Line {line} has a stray {quoted(piece[kind])}. Words go in quotes, like 'this'."
            )
        if kind == "bar":
            yield Production(left, tuple(right), weight, line)
            right, weight = [], math.nan
        elif kind == "weight":
            weight = _weight(piece[kind], line)
        elif kind == "symbol":
            right.append(piece[kind])
        elif kind != "comment":
            right += map(Word, piece[kind].split())
        if len(right) > LONGEST_RULE:
            raise UntaughtError(f"Line {line} has a rule of more than {LONGEST_RULE} symbols. Split it.")
    yield Production(left, tuple(right), weight, line)


def _weight(text: str, line: int) -> float:
    try:
        weight = float(text)
    except ValueError:
        weight = math.nan
    if not 0 <= weight <= 1e12:
        raise UntaughtError(
            f"Line {line} has the weight {quoted(text)}. Write a number of 0 or more, like [0.25]."
        )
    return weight


def _normalised(rules: list[Production]) -> Iterator[Production]:
    by_symbol: dict[str, list[Production]] = {}
    for rule in rules:
        by_symbol.setdefault(rule.left, []).append(rule)
    for left, own in by_symbol.items():
        bare = [rule for rule in own if math.isnan(rule.chance)]
        if bare and len(bare) < len(own):
            raise UntaughtError(
                f"Line {bare[0].line}: give every choice for {left} a weight, or none of them."
            )
        weights: dict[tuple[str | Word, ...], Production] = {}  # a choice that is written twice counts twice
        for rule in own:
            earlier = weights[rule.right].chance if rule.right in weights else 0
            weights[rule.right] = rule._replace(chance=earlier + (1 if bare else rule.chance))
        total = sum(rule.chance for rule in weights.values())
        if not total:
            raise UntaughtError(f"Line {own[0].line}: every choice for {left} has weight 0.")
        yield from (rule._replace(chance=rule.chance / total) for rule in weights.values() if rule.chance)


def _check_symbols(rules: list[Production]) -> None:
    defined = {rule.left for rule in rules}
    for rule in sorted(rules, key=lambda rule: rule.line):
        for symbol in rule.right:
            if isinstance(symbol, str) and symbol not in defined:
                raise UntaughtError(
                    f"Line {rule.line} uses {quoted(symbol)}, which has no rule. "
                    "Add one, or put a word in quotes."
                )
    ending: set[str] = set()
    while (
        more := {r.left for r in rules if all(isinstance(s, Word) or s in ending for s in r.right)} - ending
    ):
        ending |= more
    if endless := [rule for rule in rules if rule.left not in ending]:
        # Follow the trouble down to a symbol that leads back to itself.
        rule, seen = endless[0], set()
        while rule.left not in seen:
            seen.add(rule.left)
            below = next(symbol for symbol in rule.right if isinstance(symbol, str) and symbol not in ending)
            rule = next(each for each in endless if each.left == below)
        raise UntaughtError(f"Line {rule.line}: {quoted(rule.left)} never ends. Give it a choice that stops.")
