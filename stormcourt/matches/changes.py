"""Changes to a match that are not moves, and so are not in its log."""

from typing import Any

from django.db.models import F

from stormcourt.clubs.access import Visitor, require
from stormcourt.clubs.keys import digest, new_secret
from stormcourt.clubs.models import Role
from stormcourt.matches.models import Match, RefereePass


def change_match(user: Visitor, match: Match, **settings: Any) -> None:
    """Writes only the named columns, so that it cannot undo a move made at the same moment."""
    require(user, match.club, Role.ORGANISER)
    Match.objects.filter(id=match.id).update(**settings, revision=F("revision") + 1)
    match.refresh_from_db()


def hand_over(user: Visitor, match: Match) -> str:
    """The secret of a new referee's link, which is not stored."""
    require(user, match.club, Role.ORGANISER)
    secret = new_secret()
    RefereePass.objects.create(match=match, digest=digest(secret))
    return secret
