"""From lines as people have them to sentences: joined where they were wrapped, and split where they end."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

_CLOSERS = "\"'’”»)\\]_*」』）"
_STOPS = ".!?…۔।؟"
_ENDING = re.compile(rf"[{_STOPS}][{_CLOSERS}]*\s+(?=\S)|[。！？][{_CLOSERS}]*\s*(?=[^\s。！？{_CLOSERS}])")
_ENDS_LINE = re.compile(rf"[{_STOPS}。！？][{_CLOSERS}]*\s*$")
_SHORTENED = re.compile(r"(?:\b(?:[Mm]rs?|[Mm]s|[Dd]r|[Ss]t|[Pp]rof|vs|cf|e\.g|i\.e|[A-HJ-Z])|^\d+|\.)$")
_FIRST_LETTER = re.compile(r"\W{0,8}(\w)")
TREEBANK_TEXT = re.compile(r"#\s*text\s*=(.*)")
SURVEYED_LINES = 2_000


class Line(NamedTuple):
    number: int
    text: str


def sentences_in(line: Line) -> Iterator[Line]:
    text, start = line.text, 0
    has_capitals = text != text.lower()
    for ending in _ENDING.finditer(text):
        following = _FIRST_LETTER.match(text, ending.end())
        goes_on = not following or (has_capitals and following[1].islower())
        is_shortened = ending[0][0] == "." and _SHORTENED.search(
            text[max(ending.start() - 6, start) : ending.start()]
        )
        if not goes_on and not is_shortened:
            yield Line(line.number, text[start : ending.end()].strip())
            start = ending.end()
    yield Line(line.number, text[start:].strip())


def is_wrapped(lines: list[Line]) -> bool:
    """Sentences end in the middle of lines, and lines end in the middle of sentences."""
    filled = [line for line in lines if line.text][:SURVEYED_LINES]
    ending_within = sum(len(list(sentences_in(line))) > 1 for line in filled)
    left_open = sum(not _ENDS_LINE.search(line.text[-12:]) for line in filled)
    return ending_within >= max(2, 0.1 * len(filled)) and left_open >= max(2, 0.3 * len(filled))


def paragraphs(lines: list[Line]) -> Iterator[Line]:
    for is_filled, group in groupby(lines, lambda line: bool(line.text)):
        if is_filled:
            block = list(group)
            yield Line(block[0].number, " ".join(line.text for line in block))


def pieces(tokens: list[str], most: int) -> Iterator[list[str]]:
    """Letters are cut at a space, where there is one."""
    start = 0
    while len(tokens) - start > most:
        space = next((at for at in range(start + most, start + most // 2, -1) if tokens[at] == " "), None)
        yield tokens[start : space or start + most]
        start = space + 1 if space else start + most
    if start < len(tokens):
        yield tokens[start:]
