"""What templates may call, here and on the pages of clubs and matches."""

from django.db.models import QuerySet

from stormcourt.clubs.access import Visitor, has_role, is_open, listed_for
from stormcourt.clubs.models import Club, Visibility
from stormcourt.leagues import wording
from stormcourt.leagues.models import Competition, Fixture
from stormcourt.leagues.sport import sports
from stormcourt.matches.models import Match


def open_competitions(user: Visitor, club: Club) -> QuerySet[Competition]:
    return listed_for(user, club.competitions.filter(closed=False)).order_by("-created_at")[:6]


def fixture_of(user: Visitor, match: Match) -> Fixture | None:
    """A public match does not give away the address of an unlisted league."""
    fixture = Fixture.objects.select_related("competition__club").filter(match_id=match.id).first()
    if fixture is None or has_role(user, match.club):
        return fixture
    competition = fixture.competition
    return (
        fixture
        if is_open(competition) and competition.visibility in (Visibility.PUBLIC, match.visibility)
        else None
    )


GLOBALS = {
    "wording": wording,
    "sports": sports,
    "open_competitions": open_competitions,
    "fixture_of": fixture_of,
}
