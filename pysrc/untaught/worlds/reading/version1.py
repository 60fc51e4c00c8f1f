"""How format 1 read data. Its links and run files replay through this, so it never changes."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from untaught.basics import UntaughtError, quoted
from untaught.worlds.calling import CallingGame
from untaught.worlds.files import check_size
from untaught.worlds.language import END, MARKERS, MOST_TOKENS, START, Sentence
from untaught.worlds.text import Pair, TextWorld

MOST_LINES = 200_000
MOST_WORDS = 8_000
MOST_GROUPS = 12
FEWEST_SENTENCES = 5
LONGEST_WORD = 200
HEADER_WITHIN = 20  # non-blank lines; those above it are a title
LONGEST_UNBROKEN = 1_000  # normalising a pile of accents takes quadratic time

_SEPARATORS = ("\t", ",", ";", "|")
_JSON_OPENING = re.compile(r'\s*(\[\s*$|(\[\s*)?\{\s*("|$))')
_GAME_KEY = re.compile(r'"(players|calls|table|allowed)"\s*:', re.IGNORECASE)
_COLUMNS = {
    "good": "good",
    "sentence_good": "good",
    "bad": "bad",
    "sentence_bad": "bad",
    "group": "group",
    "uid": "uid",  # BLiMP's name for a group
}


# Punctuation, and scripts written without spaces, count one character to a token.
_ALONE = '.,;:!?"“”„«»()¿¡…。、，！？；：「」।،؟\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff'
_TOKEN = re.compile(rf"[^\s{_ALONE}]+(?:[.,:]\d[^\s{_ALONE}]*)*|\S")


def words_of(line: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFC", line.lower()).replace("’", "'"))


class _Row(NamedTuple):
    line: int
    good: Any
    bad: Any
    group: Any


def _row(line: int, fields: dict[str | None, Any]) -> _Row:
    return _Row(line, fields.get("good"), fields.get("bad"), fields.get("group", fields.get("uid")))


@lru_cache(maxsize=1)
def read_world(text: str) -> CallingGame | TextWorld:
    check_size(len(text))
    lines = _lines(text)
    for index, line in _opening(lines):
        if _JSON_OPENING.match(line):
            return _json_world(lines[index:], index + 1)
    if header := _find_header(lines):
        return _pairs(_table_rows(lines, *header))
    encoder = _Encoder()
    return encoder.world([encoder.encode(line, n) for n, line in enumerate(lines, 1) if line.strip()], [])


def _lines(text: str) -> list[str]:
    if "\0" in text:
        raise UntaughtError("This is not plain UTF-8 text. Save it as UTF-8 text, CSV or TSV and try again.")
    lines = list(islice(io.StringIO(text.removeprefix("\ufeff"), newline=None), MOST_LINES + 1))
    if len(lines) > MOST_LINES:
        raise UntaughtError(f"That is more than the limit of {MOST_LINES:,} lines. Use a part of it.")
    return lines


def _opening(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The lines among which a header or the first record has to be, with their indices."""
    filled = ((index, line) for index, line in enumerate(lines) if line.strip(" \n" + "".join(_SEPARATORS)))
    return islice(filled, HEADER_WITHIN)


def _json_world(lines: list[str], first: int) -> CallingGame | TextWorld:
    text = "".join(lines)
    if text.lstrip().startswith("["):
        raise UntaughtError(f"Line {first} starts a JSON array. Save one object a line, as JSON Lines.")
    return _game(text, first) if _GAME_KEY.search(text[:2000]) else _pairs(_json_rows(lines, first))


def _json_object(text: str, line: int) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        raise UntaughtError(f"Line {line} is not valid JSON. Correct or remove it.") from None
    if not isinstance(fields, dict):
        raise UntaughtError(f"Line {line} should be a JSON object.")
    return {key.strip().lower(): value for key, value in fields.items()}


def _game(text: str, line: int) -> CallingGame:
    fields = _json_object(text.strip(), line)
    if missing := [key for key in ("players", "calls", "table") if key not in fields]:
        raise UntaughtError(f"A game needs “players”, “calls” and “table”; {quoted(missing[0])} is missing.")
    return CallingGame(fields["players"], fields["calls"], fields["table"], fields.get("allowed"))


def _json_rows(lines: list[str], first: int) -> Iterator[_Row]:
    for number, line in enumerate(lines, first):
        if line.strip():
            fields = _json_object(line.strip(), number)
            yield _row(number, {_COLUMNS.get(key): value for key, value in fields.items()})


def _find_header(lines: list[str]) -> tuple[int, str, list[str | None]] | None:
    """The index of the header line, its separator, and what each of its columns holds."""
    for index, line in _opening(lines):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            columns = [_COLUMNS.get("_".join(cell.lower().split())) for cell in cells]
            if "good" in columns and "bad" in columns:
                if columns.count("good") > 1 or columns.count("bad") > 1:
                    raise UntaughtError(
                        f"The header on line {index + 1} names “good” or “bad” twice. Keep one of each."
                    )
                return index, separator, columns
    return None


def _table_rows(lines: list[str], header: int, separator: str, columns: list[str | None]) -> Iterator[_Row]:
    reader = csv.reader(lines[header + 1 :], delimiter=separator, skipinitialspace=True, strict=True)
    number = header + 2
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(columns) :]):
                raise UntaughtError(
                    f"Line {number} has more cells than the header. "
                    f"Put quotes around a sentence that contains {separator!r}."
                )
            fields = dict(zip(columns, cells, strict=False))
            repeats_header = (
                fields.get("good", "").strip().lower() in _COLUMNS
                and fields.get("bad", "").strip().lower() in _COLUMNS
            )
            if any(cell.strip() for cell in cells) and not repeats_header:
                yield _row(number, fields)
            number = header + 2 + reader.line_num
    except csv.Error:
        raise UntaughtError(
            f"Line {number} has a stray quotation mark or an overlong cell. "
            "Write a quote inside a cell twice."
        ) from None


def _pairs(rows: Iterable[_Row]) -> TextWorld:
    encoder, pairs = _Encoder(), []
    groups: dict[str, str] = {}  # each spelt as it first appears
    for row in rows:
        for column, cell in (("good", row.good), ("bad", row.bad)):
            if not isinstance(cell, str) or not cell.strip():
                raise UntaughtError(
                    f"Line {row.line} has no “{column}” sentence. Fill it in or remove the line."
                )
        label = " ".join(("" if row.group is None else str(row.group)).split())[:LONGEST_WORD] or "pairs"
        group = groups.setdefault(" ".join(words_of(label)), label)
        if len(groups) > MOST_GROUPS:
            raise UntaughtError(
                f"Line {row.line} starts a group too many: the limit is {MOST_GROUPS}. Merge some."
            )
        pairs.append(Pair(encoder.encode(row.good, row.line), encoder.encode(row.bad, row.line), group))
    return encoder.world([pair.good for pair in pairs], pairs)


class _Encoder:
    """Numbers the words in the order they appear, and holds each line to the limits."""

    def __init__(self) -> None:
        self.ids = {marker: index for index, marker in enumerate(MARKERS)}

    def encode(self, text: str, line: int) -> Sentence:
        if len(text) > LONGEST_UNBROKEN and max(map(len, text.split())) > LONGEST_UNBROKEN:
            raise UntaughtError(
                f"Line {line} has over {LONGEST_UNBROKEN:,} characters with no space. Shorten or remove it."
            )
        words, ids = words_of(text), self.ids
        if len(words) > MOST_TOKENS:
            raise UntaughtError(
                f"Line {line} has {len(words):,} tokens; the limit is {MOST_TOKENS}. "
                "Put one sentence on a line."
            )
        if len(text) > LONGEST_WORD and max(map(len, words)) > LONGEST_WORD:
            raise UntaughtError(
                f"Line {line} has a word of over {LONGEST_WORD} characters. Shorten or remove it."
            )
        sentence = (START, *[ids.setdefault(word, len(ids)) for word in words], END)
        if len(ids) - len(MARKERS) > MOST_WORDS:
            raise UntaughtError(
                f"Line {line} goes past the limit of {MOST_WORDS:,} different words. Use the lines before it."
            )
        return sentence

    def world(self, sentences: list[Sentence], pairs: list[Pair]) -> TextWorld:
        if (count := len(set(sentences))) < FEWEST_SENTENCES:
            raise UntaughtError(
                f"Too few different sentences: {count}. Give at least {FEWEST_SENTENCES}, one a line."
            )
        return TextWorld(list(self.ids), sentences, pairs, words_of)
