import pytest

from tests.combat.factories import WarriorFactory


@pytest.fixture
def gm(signed_in, organiser):
    return signed_in(organiser)


@pytest.fixture
def marn(club):
    return WarriorFactory(
        club=club, name="Marn", home_stone="Ar", trainings=["infantry"], weapons=["sword", "spear"]
    )


@pytest.fixture
def eron(club):
    return WarriorFactory(club=club, name="Eron", home_stone="Cos")
