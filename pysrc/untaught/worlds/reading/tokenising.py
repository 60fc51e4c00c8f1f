"""From sentences or pairs to a world of numbered tokens, with an account of what was done to them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from untaught.basics import UntaughtError, counted, listed, quoted
from untaught.worlds.language import MOST_TOKENS
from untaught.worlds.reading import prose
from untaught.worlds.reading.columns import Row
from untaught.worlds.reading.lines import Line
from untaught.worlds.text import RARE, TextWorld, numbered
from untaught.worlds.tokens import Cutter

MOST_WORDS, MOST_GROUPS, FEWEST_SENTENCES, LONGEST_WORD = 8_000, 100, 5, 200
OTHER_GROUPS = "other groups"


def on_lines(numbers: Iterable[int]) -> str:
    each = list(dict.fromkeys(numbers))
    shown = [f"{number:,}" for number in each[:6]] + ([f"{len(each) - 6:,} more"] if len(each) > 6 else [])
    return f"{'line' if len(each) == 1 else 'lines'} {listed(shown)}"


class Encoder:
    cut: Cutter

    def __init__(self, tokens: str, notes: list[str]) -> None:
        self.asked, self.notes = tokens, notes

    def _choose_tokens(self, texts: list[str]) -> None:
        whole, opening = "".join(texts), texts[:2000]
        self.cut, reason = Cutter.suited_to(whole), ""
        if self.asked == "auto" and sum(len(text.split()) == 1 for text in opening) > 0.7 * len(opening):
            reason = "most lines have no spaces"
        elif (
            self.asked == "auto"
            and len(whole) > 2 * MOST_WORDS
            and len({word for text in texts for word in self.cut(text)}) > MOST_WORDS
        ):
            reason = f"it has over {MOST_WORDS:,} different words"
        if reason:
            self.notes.append(f"It is read by letters, because {reason}.")
        if reason or self.asked == "letters":
            self.cut = replace(self.cut, by_letters=True)
        elif whole != whole.lower():
            self.notes.append("Words are read in lower case.")

    def tokens(self, line: Line) -> list[str]:
        tokens = self.cut(line.text.strip())
        if len(line.text) > LONGEST_WORD and max(map(len, tokens), default=0) > LONGEST_WORD:
            raise UntaughtError(
                f"Line {line.number} has a word of over {LONGEST_WORD} characters. Shorten or remove it."
            )
        return tokens

    def _without_the_rarest(self, examples: list[list[str]]) -> list[list[str]]:
        counts = Counter(chain.from_iterable(examples))
        if len(counts) <= MOST_WORDS:
            return examples
        kept = {word for word, _ in counts.most_common(MOST_WORDS - 1)}
        self.notes.append(
            f"The {len(counts) - len(kept):,} rarest words became one token, "
            f"{RARE}, to keep to {MOST_WORDS:,}."
        )
        return [[word if word in kept else RARE for word in example] for example in examples]

    def _world(self, examples: list[list[str]], groups: list[str] | None) -> TextWorld:
        examples, between = self._without_the_rarest(examples), "" if self.cut.by_letters else " "
        distinct = list(dict.fromkeys(map(between.join, examples[:: 2 if groups else 1])))
        if len(distinct) < FEWEST_SENTENCES:
            found = listed([quoted(each, 60) for each in distinct])
            message = (
                f"Too few different {'sentences' if groups is None else 'pairs'}: "
                f"{len(distinct)}{f' ({found})' if found else ''}."
            )
            raise UntaughtError(" ".join([message, f"Give at least {FEWEST_SENTENCES}.", *self.notes]))
        return numbered(examples, groups or (), between)

    def sentences(self, lines: list[Line]) -> TextWorld:
        self._choose_tokens([line.text for line in lines])
        most, overlong = MOST_TOKENS, []
        examples: list[list[str]] = []
        for line in lines:
            tokens = self.tokens(line)
            examples += prose.pieces(tokens, most)
            if len(tokens) > most:
                overlong.append(line.number)
        if overlong:
            self.notes.append(
                f"{counted(len(overlong), 'sentence')} had over {most} tokens, and "
                f"went in pieces: {on_lines(overlong)}."
            )
        return self._world(examples, None)

    def _testable(self, groups: list[str], pairs: list[object]) -> list[str]:
        """A group needs one pair to train on and one to test. The smallest go together, if there are many."""
        sizes = Counter(group for group, _ in set(zip(groups, map(str, pairs), strict=True)))
        kept = {
            group
            for group in sorted(sizes, key=lambda each: (-sizes[each], each))[:MOST_GROUPS]
            if sizes[group] > 1
        }
        if len(kept) < len(sizes):
            self.notes.append(
                "Groups too small to score alone were put together as "
                f"“{OTHER_GROUPS}”: {len(sizes) - len(kept):,}."
            )
        return [group if group in kept else OTHER_GROUPS for group in groups]

    def pairs(self, rows: list[Row]) -> TextWorld:
        self._choose_tokens([cell for row in rows for cell in (row.good, row.bad)])
        labels = [" ".join(row.group.split())[:LONGEST_WORD] for row in rows]
        has_groups, groups, kept = any(labels), dict[str, str](), list[tuple[list[str], list[str], str]]()
        left_out: dict[str, list[int]] = {}
        for row, label in zip(rows, labels, strict=True):
            for column, cell in (("good", row.good), ("bad", row.bad)):
                if not cell:
                    raise UntaughtError(
                        f"Line {row.line} has no “{column}” sentence. Fill it in or remove the line."
                    )
            good, bad = self.tokens(Line(row.line, row.good)), self.tokens(Line(row.line, row.bad))
            faults = {
                "the two sentences are the same": good == bad,
                "the group is blank": has_groups and not label,
                f"a sentence has over {MOST_TOKENS} tokens": max(len(good), len(bad)) > MOST_TOKENS,
            }
            if fault := next((reason for reason, applies in faults.items() if applies), None):
                left_out.setdefault(fault, []).append(row.line)
                continue
            alike = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
            kept.append((good, bad, groups.setdefault(alike, label or "pairs")))  # spelt as it first appears
        self.notes += [
            f"Left out, because {reason}: {on_lines(lines)}." for reason, lines in left_out.items()
        ]
        testable = self._testable([group for *_, group in kept], [each[:2] for each in kept])
        return self._world([each for good, bad, _ in kept for each in (good, bad)], testable)
