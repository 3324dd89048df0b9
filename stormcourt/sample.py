"""The sample club. Each app adds its own part."""

from django.contrib.auth.hashers import make_password
from django.db import transaction

from stormcourt.clubs.forms import SAMPLE_USER
from stormcourt.clubs.members import found_club
from stormcourt.clubs.models import Club, User, Visibility
from stormcourt.games import present

ABOUT = "A made-up club that shows what Stormcourt does: live matches, sheets, a league and a tournament."


@transaction.atomic
def add_sample_club() -> Club:
    """Adds it once, and afterwards just finds it."""
    owner, _ = User.objects.get_or_create(username=SAMPLE_USER, defaults={"password": make_password(None)})
    club = Club.objects.filter(memberships__user=owner).order_by("created_at").first()
    if club is None:
        club = found_club(
            Club(name="Storm Hill Gaming Club", about=ABOUT, visibility=Visibility.PUBLIC), owner
        )
        for add_sample in present(
            "battles.sample:add_sample", "combat.sample:add_sample", "stormcourt.leagues.sample:add_sample"
        ):
            add_sample(club, owner)
    return club
