import pytest

from tests.battles.factories import TeamFactory


@pytest.fixture
def rams(club):
    return TeamFactory(club=club, name="Rams")


@pytest.fixture
def bears(club):
    return TeamFactory(club=club, name="Bears")


@pytest.fixture
def gm(signed_in, organiser):
    return signed_in(organiser)
