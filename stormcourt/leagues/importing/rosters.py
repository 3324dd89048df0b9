"""Importing teams and their players, or warriors."""

from collections import Counter, defaultdict
from typing import Any

from rulebook.words import Refused
from stormcourt.clubs.models import User
from stormcourt.leagues import wording
from stormcourt.leagues.editing import editing
from stormcourt.leagues.importing.report import SAME, BadRows, Read, Report, enter_all
from stormcourt.leagues.models import Competition, Registration
from stormcourt.leagues.sport import Squads, names_in, sport_of
from stormcourt.spreadsheets.columns import Problem, fold
from stormcourt.spreadsheets.rosters import Entry, Roster


def import_roster(competition: Competition, roster: Roster, by: User) -> Report:
    if roster.problems:
        raise BadRows(roster.problems)
    sport, report = sport_of(competition.game), Report([], [*roster.notes])
    with editing(competition):
        sides: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in roster.entries:
            sides[entry.team if sport.squads else entry.person or entry.team].append(entry)
        divisions = {side: max(each.division for each in entries) for side, entries in sides.items()}
        entered = set(names_in(competition))
        keys = enter_all(competition, divisions, by, report.notes)
        sheets = sport.entrants(competition.club_id).in_bulk(keys.values())
        for side, entries in sides.items():
            players = [each for each in entries if each.person and sport.squads]
            signed = _sign(sport.squads, sheets[keys[side]], players, by) if sport.squads and players else []
            for entry in entries:
                when = wording.moment(entry.joined, spelt_out=True) if entry.joined else ""
                if entry.person and sport.squads:
                    what, action = f"{entry.person}, {side}", "New player" if entry in signed else SAME
                else:
                    what, action = side, SAME if keys[side] in entered else "Entered"
                    entered.add(keys[side])
                report.rows.append(Read(entry.row, when, what, action))
    report.rows.sort()
    return report


def _sign(squads: Squads, team: Any, entries: list[Entry], by: User) -> list[Entry]:
    """Two players may share a name, so a name is there already only as often as the team has it."""
    before = {each.id: fold(each.name) for each in squads.players([team.id])}
    held, new = Counter(before.values()), []
    for entry in entries:
        held[fold(entry.person)] -= 1
        if held[fold(entry.person)] < 0:
            new.append(entry)
    try:
        squads.sign(team, [entry.person for entry in new], by)
    except Refused as refusal:
        raise BadRows([Problem(entries[-1].row, f"{team}: {refusal}")]) from None
    if any(entry.joined for entry in new):
        signed = [each for each in squads.players([team.id]) if each.id not in before]
        pairs = zip(
            sorted(new, key=lambda it: it.person), sorted(signed, key=lambda it: it.name), strict=True
        )
        Registration.objects.bulk_create(
            Registration(club=team.club, person=player.id, team=team.id, since=entry.joined, author=by)
            for entry, player in pairs
        )
    return new
