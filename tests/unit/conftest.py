"""Trained runs, shared by every test that only reads them."""

import pytest

import untaught


@pytest.fixture(scope="session")
def trained_agreement():
    return untaught.train("agreement")


@pytest.fixture(scope="session")
def trained_clockwork():
    return untaught.train("clockwork")


@pytest.fixture(scope="session")
def trained_dice():
    return untaught.train("dice")
