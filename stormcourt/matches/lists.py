"""Which matches a list shows."""

from django.db.models import QuerySet

from stormcourt.clubs.access import Visitor, listed_for
from stormcourt.matches.models import Match

LIVE_ON_THE_HOME_PAGE = 24


def matches_for(user: Visitor, **where: object) -> QuerySet[Match]:
    """Newest first. A filter with no value is left out."""
    given = {name: value for name, value in where.items() if value}
    return listed_for(user, Match.objects.filter(**given)).order_by("-started_at", "id")


def live_now(user: Visitor) -> QuerySet[Match]:
    return matches_for(user, status=Match.Status.LIVE).select_related("club")[:LIVE_ON_THE_HOME_PAGE]
