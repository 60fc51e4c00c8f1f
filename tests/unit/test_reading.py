"""Files as people save them give the result of a clean file, or a message with the cause and the line."""

import json
import unicodedata

import pytest

from untaught import Run, UntaughtError
from untaught.worlds import reading
from untaught.worlds.presets import favourite
from untaught.worlds.text import words_of

PAIRS = [
    ("the café opens", "the café open", "un"),
    ("the cafés open", "the cafés opens", "un"),
    ("кошка спит", "кошка спят", "un"),
    ("it isn't here", "it aren't here", "deux"),
    ("猫 が 寝 る", "猫 を 寝 る", "deux"),
    ("बिल्ली सोती है", "बिल्ली सोती हैं", "deux"),
]


def table(separator=",", header=("good", "bad", "group"), cell=str):
    return "".join(separator.join(map(cell, row)) + "\n" for row in [header, *PAIRS])


def json_lines(keys=("sentence_good", "sentence_bad", "UID"), **extra):
    return "".join(
        json.dumps(dict(zip(keys, row, strict=True)) | extra, ensure_ascii=False) + "\n" for row in PAIRS
    )


SENTENCES = "".join(f"{good}\n" for good, _, _ in PAIRS)
GAME = json.dumps(json.loads(favourite().to_json()), indent=8, sort_keys=True)
SAVED = {
    "clean": str,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n \n"),
    "no final newline": str.rstrip,
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "curly apostrophes": lambda text: text.replace("'", "’"),
}
PAIR_FILES = {
    "commas": ("a.csv", table()),
    "semicolons": ("a.csv", table(";")),
    "tabs": ("a.tsv", table("\t")),
    "pasted": ("", table("\t")),
    "header case": ("A.CSV", table(header=("Good", " BAD ", "Group"))),
    "quoted cells": ("a.csv", table(", ", cell='"{}"'.format)),
    "empty cells": ("a.csv", table().replace("\n", ",,\n,,,,\n")),
    "title row": ("a.csv", "My pairs, good and bad,\n,,\n" + table()),
    "repeated header": ("a.csv", table() + "good,bad,group\n"),
    "JSON Lines": ("a.jsonl", json_lines()),
    "titled JSON Lines": ("a.jsonl", "# My pairs\n\n" + json_lines()),
    "spaced JSON Lines": ("a.jsonl", json_lines().replace('{"', '{ "')),
    "a group beside a UID": ("a.jsonl", json_lines(("good", "bad", "group"), UID="all")),
    "a mention of players": ("a.jsonl", json_lines(topic="players")),
}
however_saved = pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)


def read(content, name=""):
    return reading.read_world(
        reading.decode(content if isinstance(content, bytes) else content.encode(), name)
    )


def spelt(world, sentence):
    return " ".join(world.vocabulary.decode(sentence[1:-1]))


@pytest.mark.parametrize(("name", "text"), PAIR_FILES.values(), ids=PAIR_FILES)
def test_pairs(name, text):
    for how, save in SAVED.items():
        world = read(save(text), name)
        assert [
            (spelt(world, good), spelt(world, bad), group) for good, bad, group in world.pairs
        ] == PAIRS, how


@however_saved
def test_sentences(save):
    world = read(save(SENTENCES), "a.txt")
    assert [spelt(world, sentence) for sentence in world.sentences] == SENTENCES.splitlines()
    assert world.pairs == []


@however_saved
@pytest.mark.parametrize(
    "text",
    [GAME, "// Our game\n" + GAME, GAME.replace('"calls": 8', '"Calls": 8.0')],
    ids=["plain", "titled", "retyped"],
)
def test_games(save, text):
    assert read(save(text), "a.json").to_json() == favourite().to_json()


def test_groups_are_optional_and_may_be_numbers_or_differ_in_case():
    assert read("".join(f"{good},{bad}\n" for good, bad, _ in [("good", "bad", ""), *PAIRS])).groups == [
        "pairs"
    ]
    assert read(json_lines().replace('"un"', "0").replace('"deux"', "1")).groups == ["0", "1"]
    assert read(table().replace(",un\n", ",Un\n", 1)).groups == ["Un", "deux"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Alan's dog hasn’t, has it?", "alan's dog hasn't , has it ?"),
        ("It costs 1,250.50.", "it costs 1,250.50 ."),
        ("猫が寝る。", "猫 が 寝 る 。"),
        ("<script> =1+1 <EOS>", "<script> =1+1 <eos>"),
    ],
)
def test_tokens(line, words):
    assert words_of(line) == words.split()


REFUSED = {
    "Latin-1": ("a.txt", "a\nb\ncafé\n".encode("latin-1"), "Line 3 is not UTF-8"),
    "Latin-1 after a mark": ("a.txt", b"\xef\xbb\xbfa\nb\n\xe9", "Line 3 is not UTF-8"),
    "UTF-16": ("a.tsv", table("\t").encode("utf-16"), "not UTF-8"),
    "binary": ("a.txt", b"PK\x03\x04\0\0", "not plain UTF-8"),
    "empty": ("a.txt", " \n", "nothing in that"),
    "too few": ("a.txt", "a b\n" * 9, "Too few different sentences: 1"),
    "no header": ("a.csv", table(header=("right", "wrong")), "no header with columns “good” and “bad”"),
    "doubled column": ("a.csv", "Title\n" + table(header=("good", "bad", "good")), "line 2 names .* twice"),
    "missing cell": ("a.csv", "Title\n\n" + table() + "alone\n", "Line 10 has no “bad” sentence"),
    "after a broken line": ("a.csv", table() + '"a\nb",c,un\n,d\n', "Line 10 has no “good” sentence"),
    "unquoted comma": ("a.csv", table() + "yes, it is,yes, it are,un\n", "Line 8 has more cells"),
    "stray quote": ("a.csv", table() + '"a,b,un\nc,d,un\n', "Line 8 has a stray quotation mark"),
    "cut JSON": ("a.jsonl", "Title\n" + json_lines()[:-9], "Line 7 is not valid JSON"),
    "not an object": ("a.jsonl", json_lines() + "7\n", "Line 7 should be a JSON object"),
    "other keys": ("a.jsonl", json_lines(("a", "b", "c")), "Line 1 has no “good” sentence"),
    "JSON array": (
        "a.json",
        json.dumps([{"good": g, "bad": b} for g, b, _ in PAIRS], indent=1),
        "Line 1 starts a JSON array",
    ),
    "broken game": ("a.json", 'Title\n{\n"players": ["a", "b"],\n"calls" 3}', "Line 4 is not valid JSON"),
    "partial game": ("a.json", '{"players": ["a", "b"], "calls": 3}', "“table” is missing"),
    "long line": ("a.txt", SENTENCES + "a " * 129, "Line 7 has 129 tokens; the limit is 128"),
    "long word": ("a.txt", SENTENCES + "a" * 201, "Line 7 has a word of over 200"),
    "many words": ("a.txt", "\n".join(map(str, range(9_000))), "Line 8001 .* limit of 8,000 different words"),
    "many lines": ("a.txt", "a\n" * 200_001, "limit of 200,000 lines"),
    "many groups": (
        "a.csv",
        "good,bad,group\n" + "".join(f"a,b,{i}\n" for i in range(13)),
        "Line 14 .* limit is 12",
    ),
}


@pytest.mark.parametrize(("name", "content", "message"), REFUSED.values(), ids=REFUSED)
def test_a_file_that_cannot_be_read_is_explained(name, content, message):
    with pytest.raises(UntaughtError, match=message) as refusal:
        read(content, name)
    assert "\n" not in str(refusal.value)


def test_an_oversized_file_is_refused(tmp_path):
    path = tmp_path / "big.txt"
    path.write_bytes(b"a" * (reading.MOST_BYTES + 1))
    with pytest.raises(UntaughtError, match="limit of 16 MB"):
        Run("workshop", data=path)


def test_the_promised_sizes_are_accepted():
    lines = [f"{i % 5_000:0100}" for i in range(100_000)] + ["a " * 128]
    text = "\n".join(lines)
    world = read(text)
    assert len(text) > 10_000_000
    assert (len(world.sentences), world.longest - 2) == (100_001, 128)
    assert len(world.vocabulary) > 5_000
