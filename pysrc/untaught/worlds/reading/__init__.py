"""Turn what someone pasted or saved into a world, and say what was read.

A kind that is named is obeyed. With none, only a layout that declares itself is taken as one.
"""

import unicodedata
from contextlib import suppress
from typing import NamedTuple

from untaught.basics import UndecidedError, UntaughtError, listed, quoted
from untaught.worlds import as_read
from untaught.worlds.calling import CallingGame
from untaught.worlds.grammar import Grammar
from untaught.worlds.reading import columns, prose, tables
from untaught.worlds.reading.columns import Picked, Row
from untaught.worlds.reading.lines import MOST_LINES, Line, legible, lines_of
from untaught.worlds.reading.tokenising import FEWEST_SENTENCES, Encoder
from untaught.worlds.rules import RULE_START
from untaught.worlds.running import FEWEST_CHARACTERS, RARE_LETTER, letters_of

AUTO, WHOLE_LINES, GOOD_FIRST, BAD_FIRST = "auto", "none", "good-first", "bad-first"
# "prose" is sentences or running text, whichever suits.
KINDS, TOKENS = ("sentences", "text", "prose", "pairs", "game", "grammar"), ("words", "letters")
SURVEYED = 200_000  # characters
_AS_LINES = {"Read each whole line as a sentence": {"kind": "sentences", "columns": WHOLE_LINES}}
_ALTERNATELY = {
    "Pairs on alternate lines, good first": {"kind": "pairs", "columns": GOOD_FIRST},
    "Pairs on alternate lines, bad first": {"kind": "pairs", "columns": BAD_FIRST},
}


class Asked(NamedTuple):
    kind: str = AUTO
    tokens: str = AUTO
    columns: str = ""
    name: str = ""  # of the file


def _filled(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.text]


def _all_lines(text: str) -> list[Line]:
    if len(lines := lines_of(text)) > MOST_LINES:
        raise UntaughtError(f"That is more than the limit of {MOST_LINES:,} lines. Use a part of it.")
    return lines


def _game(text: str, must: bool) -> CallingGame | None:
    opening = _filled(lines_of(text[:SURVEYED]))
    if not must and not all(f'"{key}"' in text[:SURVEYED].lower() for key in ("players", "calls")):
        return None
    start = tables.json_start(opening)
    values = (
        []
        if start is None
        else tables.json_values(opening[start:] if must else _filled(_all_lines(text))[start:])
    )
    fields = (
        {key.strip().lower(): each for key, each in values[0][1].items()}
        if values and isinstance(values[0][1], dict)
        else {}
    )
    if must or {"players", "calls"} <= fields.keys():
        if missing := [key for key in ("players", "calls", "table") if key not in fields]:
            raise UntaughtError(
                f"A game is JSON with “players”, “calls” and “table”; {quoted(missing[0])} is missing."
            )
        return CallingGame(fields["players"], fields["calls"], fields["table"], fields.get("allowed"))
    return None


def _has_rules(filled: list[Line]) -> bool:
    written = [line.text for line in filled[:100] if not line.text.lstrip().startswith(("#", "%", "|"))]
    return sum(bool(RULE_START.match(text)) for text in written) > len(written) / 2


def _running(text: str, asked: Asked, notes: list[str]) -> str:
    if asked.tokens == "words":
        raise UndecidedError(
            "Running text is read by letters.",
            {"Use letters": {"tokens": AUTO}, "Read it as sentences, by words": {"kind": "sentences"}},
        )
    text = unicodedata.normalize("NFC", text.lstrip("\n"))
    if len(text) < FEWEST_CHARACTERS:
        raise UndecidedError(
            f"Running text needs at least {FEWEST_CHARACTERS:,} letters.",
            {"Read it as sentences": {"kind": "sentences"}},
        )
    letters, rare = letters_of(text)
    if rare:
        notes.append(f"The {rare:,} rarest letters became one, {RARE_LETTER}.")
    return as_read.write_running(text, sorted({*letters, *[RARE_LETTER] * bool(rare)}), notes)


def _from_table(table: tables.Table, asked: Asked, notes: list[str]) -> str:
    head = table.records[0].cells
    usual = columns.declared(head) if asked.kind in (AUTO, "pairs") else ""
    choice = asked.columns or usual or ("1" if head == ["1"] and asked.kind != "pairs" else "")
    if not choice and len(table.records) + (not table.has_header) <= FEWEST_SENTENCES:
        found = listed([quoted(cell, 24) for cell in head[:12]])
        raise UntaughtError(f"This table, of {found}, has too few rows. Give at least {FEWEST_SENTENCES}.")
    if not choice:
        whole = (
            {"Read it whole, as running text": {"columns": WHOLE_LINES}}
            if asked.kind == "text"
            else _AS_LINES
        )
        raise columns.undecided(table, "This is a table.", whole)
    picked = Picked(table, choice, notes)
    if asked.kind == "pairs" and not picked.is_pairs:
        raise columns.undecided(
            table, "Pairs need two columns.", {"Read that column as sentences": {"kind": "sentences"}}
        )
    if picked.is_pairs and asked.kind in (AUTO, "pairs"):
        return as_read.write(Encoder(asked.tokens, notes).pairs(picked.pairs()), notes)
    if asked.kind == "text":
        return _running("".join(f"{line.text}\n" for line in picked.sentences()), asked, notes)
    return as_read.write(Encoder(asked.tokens, notes).sentences(picked.sentences()), notes)


def _alternating(filled: list[Line], order: str) -> list[Row]:
    if len(filled) % 2:
        raise UntaughtError(
            f"Line {filled[-1].number} has no twin. Pairs on alternate lines need an even number."
        )
    good, bad = (filled[start::2] for start in ((0, 1) if order == GOOD_FIRST else (1, 0)))
    return [Row(one.number, one.text, other.text, "") for one, other in zip(good, bad, strict=True)]


def _sentences(lines: list[Line], notes: list[str]) -> list[Line]:
    """A line is one example, unless it is a paragraph or a part of one."""
    blocks, is_wrapped = _filled(lines), prose.is_wrapped(lines[:2000])
    if is_wrapped:
        notes.append("Lines that were wrapped have been joined.")
        blocks = list(prose.paragraphs(lines))
    longest = 0 if is_wrapped or len(blocks) < FEWEST_SENTENCES else prose.PARAGRAPH
    sentences = [
        each
        for block in blocks
        for each in (prose.sentences_in(block) if len(block.text) > longest else [block])
    ]
    if len(sentences) > len(blocks):
        notes.append("Paragraphs were split into sentences.")
    return sentences


def table_of(text: str, asked: Asked) -> tables.Table | None:
    """From `legible` text. Its opening says whether it is one, so that a book is never cut into lines."""
    opening, test = _filled(lines_of(text[:SURVEYED])), columns.header_test(asked.columns)
    is_json = tables.json_start(opening) is not None
    if not is_json and not tables.table_in(
        opening[: tables.HEADER_WITHIN + 30], test, asked.name, strict=False
    ):
        return None
    return tables.table_in(_filled(_all_lines(text)), test, asked.name)


def _read(text: str, asked: Asked, notes: list[str]) -> str:
    kind, opening = asked.kind, lines_of(text[:SURVEYED])
    if not (filled := _filled(opening)):
        raise UntaughtError("There is no text in that.")
    is_free = kind == AUTO and not asked.columns
    game = _game(text, kind == "game") if kind == "game" or is_free else None
    if game or kind == "grammar" or (is_free and _has_rules(filled)):
        if asked.tokens == "letters":
            raise UndecidedError(
                "The tokens of a game or a grammar are its own words.", {"Use its words": {"tokens": AUTO}}
            )
        return as_read.write(game or Grammar(text).checked(), notes)
    if asked.columns in (GOOD_FIRST, BAD_FIRST) and kind in (AUTO, "pairs"):
        return as_read.write(
            Encoder(asked.tokens, notes).pairs(_alternating(_filled(_all_lines(text)), asked.columns)), notes
        )
    if asked.columns != WHOLE_LINES and (table := table_of(text, asked)):
        return _from_table(table, asked, notes)
    if asked.columns not in ("", WHOLE_LINES):
        raise UndecidedError(
            f"This is not a table, so it has no column {quoted(asked.columns)}.",
            {"Read it without columns": {"columns": ""}},
        )
    if kind == "pairs" or (is_free and prose.are_twins([line.text for line in filled])):
        problem = "This is not a table." if kind == "pairs" else "Its lines come in near twins."
        raise UndecidedError(
            f"{problem} If it has pairs on alternate lines, say which comes first.", _ALTERNATELY | _AS_LINES
        )
    if kind == "text" or (kind != "sentences" and asked.tokens != "words" and prose.is_running(opening)):
        return _running(text, asked, notes)
    return as_read.write(Encoder(asked.tokens, notes).sentences(_sentences(_all_lines(text), notes)), notes)


def read(text: str, asked: Asked, notes: list[str] | None = None) -> str:
    """The examples as read, with notes on whatever was changed or left out."""
    notes = list(notes or ())
    text = legible(text, notes)
    try:
        return _read(text, asked, notes)
    except UndecidedError as error:
        # Only the ways out that lead somewhere are offered.
        opening, choices = "\n".join(text[:SURVEYED].split("\n")[:2000]), {}
        for label, settings in error.choices.items():
            with suppress(UntaughtError):
                _read(opening if len(text) > SURVEYED else text, asked._replace(**settings), [])
                choices[label] = settings
        error.choices = choices
        raise
