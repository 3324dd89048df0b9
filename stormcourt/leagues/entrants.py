"""Entering, withdrawing and penalising teams or duellists."""

from collections.abc import Iterable, Mapping

from django.db.models import Q

from rulebook.league.results import Withdrawal
from rulebook.words import Refused, listed, mention
from stormcourt.clubs.models import User
from stormcourt.leagues.editing import editing, note
from stormcourt.leagues.models import MAX_ENTRANTS, Adjustment, Competition, Entrant
from stormcourt.leagues.sport import sport_of
from stormcourt.spreadsheets.columns import checked_name, fold


def enter(competition: Competition, divisions: Mapping[str, int], by: User | None) -> None:
    """Enters sheets, given by id with their divisions. Those already in stay as they are."""
    with editing(competition):
        numbers = dict(competition.entrants.values_list("key", "number"))
        keys = [key for key in divisions if key not in numbers]
        _check_room(len(numbers) + len(keys))
        if sport_of(competition.game).entrants(competition.club_id).filter(id__in=keys).count() != len(keys):
            raise Refused("Only the club's own sheets can be entered.")
        Entrant.objects.bulk_create(
            Entrant(competition=competition, key=key, number=number, division=divisions[key])
            for number, key in enumerate(keys, max(numbers.values(), default=0) + 1)
        )
        if keys:
            note(competition, by, f"Entered {listed(map(mention, keys))}.")


def _check_room(entrants: int) -> None:
    if entrants > MAX_ENTRANTS:
        raise Refused(f"That makes {entrants:,} entrants, and the limit is {MAX_ENTRANTS}.")


def sheets_named(competition: Competition, names: Iterable[str]) -> dict[str, str]:
    """The key for each name: an entrant's, else that of a sheet in the club, else a new sheet's."""
    wanted = {name: fold(checked_name(name)) for name in names}
    _check_room(len(set(wanted.values())))
    sport = sport_of(competition.game)
    entered = set(competition.entrants.values_list("key", flat=True))
    known: dict[str, list[str]] = {}
    for key, name, archived in sport.entrants(competition.club_id).values_list("id", "name", "archived"):
        if key in entered or not archived:
            known.setdefault(fold(name), []).append(key)
    keys = {}
    for name, folded in wanted.items():
        if folded not in known:
            sheet = sport.entrants(competition.club_id).create(club=competition.club, name=name)
            known[folded] = [sheet.id]
        found = [key for key in known[folded] if key in entered] or known[folded]
        if len(found) > 1:
            raise Refused(
                f"The club has more than one {sport.entrant} called {name}. Rename one of them first."
            )
        keys[name] = found[0]
    return keys


def _entrant(competition: Competition, key: str) -> Entrant:
    if entrant := competition.entrants.filter(key=key).first():
        return entrant
    raise Refused("That entrant is no longer in the competition.")


def _drop_fixtures(entrant: Entrant) -> None:
    fixtures = entrant.competition.fixtures.filter(Q(home=entrant.key) | Q(away=entrant.key))
    if entrant.seed or any(each.started for each in fixtures):
        raise Refused(f"{mention(entrant.key)} has played or is in the bracket, and can only be withdrawn.")
    fixtures.delete()


def remove(competition: Competition, key: str, by: User | None) -> None:
    with editing(competition):
        entrant = _entrant(competition, key)
        _drop_fixtures(entrant)
        competition.adjustments.filter(key=key).delete()
        entrant.delete()
        note(competition, by, f"Took {mention(key)} out before playing.")


def move(competition: Competition, key: str, division: int, by: User | None) -> None:
    with editing(competition):
        entrant = _entrant(competition, key)
        if division != entrant.division:
            _drop_fixtures(entrant)
            entrant.division = division
            entrant.save()
            note(competition, by, f"Moved {mention(key)} to {competition.division_names[division]}.")


def withdraw(
    competition: Competition, key: str, how: Withdrawal | None, by: User | None, reason: str = ""
) -> None:
    """With None, reverses a withdrawal."""
    said = {
        None: "is back in",
        "expunge": "withdrew; games expunged",
        "award": "withdrew; remaining games awarded",
    }
    with editing(competition):
        entrant = _entrant(competition, key)
        entrant.withdrawal = how or ""
        entrant.save()
        note(competition, by, f"{mention(key)} {said[how]}.", reason)


def adjust(competition: Competition, key: str, points: int, by: User | None, reason: str) -> None:
    with editing(competition):
        _entrant(competition, key)
        Adjustment.objects.create(competition=competition, key=key, points=points, reason=reason)
        note(competition, by, f"{mention(key)}: points adjusted by {points:+}.", reason)


def cancel_adjustment(competition: Competition, adjustment_id: str, by: User | None) -> None:
    with editing(competition):
        for each in competition.adjustments.filter(id=adjustment_id):
            note(competition, by, f"{mention(each.key)}: the adjustment of {each.points:+} is cancelled.")
            each.delete()
