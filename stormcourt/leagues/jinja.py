"""What templates may call, here and on the pages of clubs and matches."""

from django.db.models import QuerySet

from stormcourt.clubs.access import Visitor, has_role, is_open, listed_for
from stormcourt.clubs.compiled import Lookup
from stormcourt.clubs.models import Club, Visibility
from stormcourt.leagues import wording
from stormcourt.leagues.models import Competition, Fixture
from stormcourt.leagues.queries import competition_by_id
from stormcourt.leagues.sport import sports
from stormcourt.matches.models import Match


def open_competitions(user: Visitor, club: Club) -> QuerySet[Competition]:
    return listed_for(user, club.competitions.filter(closed=False)).order_by("-created_at")[:6]


_PLACE = Lookup(
    lambda match_id: Fixture.objects.filter(match_id=match_id).values_list("id", "competition_id")
)


def competitions_of(match: Match) -> list[str]:
    """The id of the competition for which it is played, if any."""
    return [competition_id for _, competition_id in _PLACE.all(match.id)]


def fixture_of(user: Visitor, match: Match) -> Fixture | None:
    """Only its id and competition. A public match does not give away the address of an unlisted league."""
    if not (place := _PLACE.first(match.id)):
        return None
    competition = competition_by_id(place[1])
    as_open = is_open(competition) and competition.visibility in (Visibility.PUBLIC, match.visibility)
    return Fixture(id=place[0], competition=competition) if as_open or has_role(user, match.club) else None


GLOBALS = {
    "wording": wording,
    "sports": sports,
    "open_competitions": open_competitions,
    "competitions_of": competitions_of,
    "fixture_of": fixture_of,
}
