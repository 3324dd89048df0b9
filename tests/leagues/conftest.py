import pytest

from tests.leagues.factories import League


@pytest.fixture
def league(club, organiser, signed_in):
    """`league("ABCD", legs=2)` is a drawn competition, with its organiser at the keyboard."""
    return lambda *names, **options: League(club, organiser, signed_in(organiser), *names, **options)
