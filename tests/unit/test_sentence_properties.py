"""Whatever the seed and the rates, the generator writes sentences of the stated grammar."""

import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from untaught import UntaughtError
from untaught.articles.agreement.world import GAP, LENGTH, VOCABULARY, AgreementWorld

WORLD = AgreementWorld()
PHRASE = r"the(?: (?:old|red|small|heavy|new)){0,2} (?:keys?|cabinets?|box|boxes|doors?|lamps?)"
SENTENCE = re.compile(rf"(?:{PHRASE} near {PHRASE}|near {PHRASE} {PHRASE})(?: ___)+")

seeds, shares = st.integers(0, 2**32 - 1), st.floats(0, 1)
batches = st.builds(WORLD.sample, seeds.map(np.random.default_rng), st.integers(1, 12), shares, shares)
untimed = settings(deadline=None, database=None)


def each_sentence(batch):
    for tokens, answer, subject, near in zip(*batch, strict=True):
        yield VOCABULARY.decode(tokens), VOCABULARY.words[answer], subject, near


@untimed
@given(batches)
def test_sentences_follow_the_grammar(batch):
    for words, *_ in each_sentence(batch):
        assert len(words) == LENGTH
        assert SENTENCE.fullmatch(" ".join(words))
        assert not re.search(r"\b([a-z]+) \1\b", " ".join(words))


@untimed
@given(batches)
def test_the_answer_agrees_with_the_subject_and_the_nouns_differ(batch):
    for words, answer, subject, near in each_sentence(batch):
        assert answer == ("are" if words[subject].endswith("s") else "is")
        assert words[subject][:3] != words[near][:3]
        assert (subject > near) == (words[0] == "near")


@untimed
@given(seeds, st.booleans(), st.booleans())
def test_rates_of_none_and_all_are_exact(seed, trap, fronted):
    for words, _, subject, near in each_sentence(
        WORLD.sample(np.random.default_rng(seed), 12, trap, fronted)
    ):
        assert (words[subject].endswith("s") != words[near].endswith("s")) == trap
        assert (words[0] == "near") == fronted


@untimed
@given(batches)
def test_a_sentence_typed_back_in_has_the_same_words_and_roles(batch):
    for words, _, subject, near in each_sentence(batch):
        tokens = WORLD.read(" ".join(words))
        assert VOCABULARY.decode(tokens) == words[: words.index("___") + 1]
        assert WORLD.roles(tokens) == (subject, near)


@untimed
@given(st.text() | st.lists(st.sampled_from(VOCABULARY.words), max_size=14).map(" ".join))
def test_any_text_is_read_or_refused_in_one_line(text):
    try:
        tokens = WORLD.read(text).tolist()
    except UntaughtError as error:
        refusal = str(error)
    else:
        assert tokens.index(GAP) == len(tokens) - 1 < LENGTH
        return
    assert len(refusal.splitlines()) == 1
