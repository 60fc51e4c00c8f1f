"""Trained runs, shared by every test that only reads them."""

import pytest

import untaught
from support import library


@pytest.fixture(scope="session")
def trained_agreement():
    return untaught.train("agreement")


@pytest.fixture(scope="session")
def trained_clockwork():
    return untaught.train("clockwork")


@pytest.fixture(scope="session")
def trained_dice():
    return library.trained("dice")
