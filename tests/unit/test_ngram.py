import math
from itertools import product

import numpy as np
import pytest

from untaught import Run
from untaught.worlds.ngram import NGram

SEQUENCES = [(0, 1, 2, 1), (0, 2, 2), (0, 1, 2, 3, 3), (0, 1)]


def test_a_case_worked_by_hand():
    # Unigrams: 1 twice and 2 once, so p(1) = (2 + 2/3) / 5. After 0: only 1, twice.
    model = NGram([(0, 1, 2), (0, 1)], 3, order=2)
    assert math.exp(model.log_probs([(0, 1)])[0]) == pytest.approx((2 + 8 / 15) / 3)


@pytest.mark.parametrize("order", [1, 2, 3])
def test_all_sequences_of_one_length_share_out_probability_one(order):
    everything = [(0, *tokens) for tokens in product(range(5), repeat=4)]
    probs = np.exp(NGram(SEQUENCES, 5, order).log_probs(everything))
    assert probs.min() > 0
    assert probs.sum() == pytest.approx(1)


def test_context_does_not_leak_from_one_sequence_into_the_next():
    model = NGram(SEQUENCES, 5)
    assert model.log_probs(SEQUENCES) == pytest.approx([model.log_probs([each])[0] for each in SEQUENCES])


def test_contexts_that_collide_in_32_bits_are_told_apart():
    size = 2**13
    model = NGram([(0, 1, 5, 6)] * 20 + [(0, 1 + 2**32 // size**2, 5, 7)] * 20, size)
    seen, crossed = model.log_probs([(0, 1, 5, 6), (0, 1, 5, 7)])
    assert seen > crossed + 3


def test_clockwork_needs_more_than_a_bigram():
    losses = Run("clockwork").experiment.ngram_losses
    assert losses[1] > losses[2] > 0.5
    assert losses[3] < 0.01


def test_no_ngram_reaches_the_dice_floor(trained_dice):
    losses = trained_dice.experiment.ngram_losses
    assert losses[1] > losses[2] > losses[3] > trained_dice.metrics()["val_loss"]
