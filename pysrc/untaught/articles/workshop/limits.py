"""The limits that the page quotes."""

from untaught.worlds.calling import MOST_CALLS, MOST_PLAYERS
from untaught.worlds.files import MOST_BYTES
from untaught.worlds.language import MOST_TOKENS
from untaught.worlds.reading.lines import MOST_LINES
from untaught.worlds.reading.tokenising import MOST_WORDS

__all__ = [
    "MOST_BYTES",
    "MOST_CALLS",
    "MOST_LINES",
    "MOST_PLAYERS",
    "MOST_TOKENS",
    "MOST_WORDS",
]
