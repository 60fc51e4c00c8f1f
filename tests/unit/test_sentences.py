"""Agreement sentences: the rates of the generator, and what a reader may type."""

import numpy as np
import pytest

from untaught import UntaughtError
from untaught.articles.agreement.world import IS, NEAR, VOCABULARY, AgreementWorld, is_plural

WORLD = AgreementWorld()


def test_rates_are_as_asked():
    tokens, answers, subjects, nears = WORLD.sample(np.random.default_rng(0), 20_000, trap=0.15, fronted=0.25)
    plural, each = is_plural(tokens), np.arange(len(tokens))
    assert (plural[each, subjects] != plural[each, nears]).mean() == pytest.approx(0.15, abs=0.01)
    assert (tokens[:, 0] == NEAR).mean() == pytest.approx(0.25, abs=0.01)
    assert (answers == IS).mean() == pytest.approx(0.5, abs=0.01)
    assert len(VOCABULARY) == 20
    assert set(VOCABULARY.words) - set(VOCABULARY.decode(np.unique(tokens))) == {"is", "are"}


@pytest.mark.parametrize(
    "text", ["the key near the boxes", " The KEY,\tnear the boxes ___. ", "the key near the boxes…"]
)
def test_typed_sentences_are_tidied(text):
    assert VOCABULARY.decode(WORLD.read(text)) == ["the", "key", "near", "the", "boxes", "___"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("the zebra near the boxes", "“zebra” is an unknown word"),
        ("the old red key near the old red new boxes", "too long: 10 words"),
        pytest.param("the cabinets " * 300, "too long: 600 words", id="pasted"),
        ("the ___ key", "blank goes at the end"),
        (" ___ ", "Type a few words"),
    ],
)
def test_a_sentence_that_cannot_be_read_is_explained(text, message):
    with pytest.raises(UntaughtError, match=message):
        WORLD.read(text)


@pytest.mark.parametrize(
    ("text", "roles"), [("the key", (1, None)), ("near the box", (None, 2)), ("the old", (None, None))]
)
def test_a_typed_sentence_may_lack_a_noun(text, roles):
    assert WORLD.roles(WORLD.read(text)) == roles
