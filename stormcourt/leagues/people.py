"""Transfers, and taking a person's name out of the club's history."""

import re
from datetime import date

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from rulebook.words import Refused
from stormcourt.clubs.keys import new_id
from stormcourt.clubs.models import Club, User
from stormcourt.clubs.sheets import Sheet, save_sheet
from stormcourt.leagues import wording
from stormcourt.leagues.models import Adjustment, Change, Competition, Fixture, Registration
from stormcourt.leagues.sport import Sport, Squads
from stormcourt.matches.changes import rename_in_matches


def today(club: Club) -> date:
    return timezone.localdate(timezone=club.zone)


def registrations(person: str) -> QuerySet[Registration]:
    """Oldest first."""
    return Registration.objects.filter(person=person).order_by(F("since").asc(nulls_first=True), "at")


@transaction.atomic
def transfer(squads: Squads, player: Sheet, team: Sheet, day: date, by: User | None) -> None:
    """Statistics stay with the team for which each match was played."""
    old, last = squads.team_of(player), registrations(player.id).last()
    if team.id == old or team.club != player.club:
        raise Refused("Choose another of the club's teams.")
    if day > today(player.club):
        raise Refused("A transfer takes effect at once, so its date cannot be in the future.")
    if last and last.since and day < last.since:
        raise Refused(
            f"{player} joined their present team on {wording.moment(last.since)}. Give a later date."
        )
    if last is None and old:
        Registration.objects.create(club=player.club, person=player.id, team=old, author=by)
    Registration.objects.create(club=player.club, person=player.id, team=team.id, since=day, author=by)
    squads.move(player, team)


@transaction.atomic
def anonymise(sport: Sport, person: Sheet) -> None:
    """For good. The figures stay, under a name that says nothing."""
    old = re.compile(rf"(?<!\w){re.escape(person.name)}(?!\w)", re.IGNORECASE)
    person.name = f"Anonymous {sport.person} {new_id()[:3].upper()}"
    for name in ("notes", "gm_notes", "owner", *sport.personal_fields):
        setattr(person, name, person._meta.get_field(name).get_default())  # type: ignore[union-attr]
    save_sheet(person)
    rename_in_matches(person.club, person.id, person.name)
    for model, column in (
        (Fixture, "reason"),
        (Fixture, "referee"),
        (Change, "reason"),
        (Adjustment, "reason"),
    ):
        rows = model._default_manager.filter(competition__club=person.club)
        for text in rows.values_list(column, flat=True).distinct():
            if old.search(text):
                most = 80 if column == "referee" else 200
                rows.filter(**{column: text}).update(**{column: old.sub(person.name, text)[:most]})
    Competition.objects.filter(club=person.club).update(version=F("version") + 1)
