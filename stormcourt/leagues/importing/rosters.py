"""Importing teams and their players, or warriors."""

from collections import Counter

from rulebook.words import Refused
from stormcourt.clubs.models import User
from stormcourt.leagues import wording
from stormcourt.leagues.editing import editing
from stormcourt.leagues.importing.report import SAME, BadRows, Read, Report, enter_all
from stormcourt.leagues.models import Competition, Registration
from stormcourt.leagues.sport import names_in, sport_of
from stormcourt.spreadsheets.columns import Problem, fold
from stormcourt.spreadsheets.rosters import Roster


def import_roster(competition: Competition, roster: Roster, by: User | None) -> Report:
    if roster.problems:
        raise BadRows(roster.problems)
    sport, report = sport_of(competition.game), Report([], [*roster.notes])
    with editing(competition):
        sides = [(each.team if sport.squads else each.person or each.team) for each in roster.entries]
        divisions: dict[str, str] = {}
        for side, entry in zip(sides, roster.entries, strict=True):
            divisions[side] = divisions.get(side) or entry.division
        entered = set(names_in(competition))
        keys = enter_all(competition, divisions, by, report.notes)
        teams = sport.entrants(competition.club_id).in_bulk(keys.values())
        # Two players may share a name, so a name is there already only as often as the team has it.
        held = (
            Counter((team, fold(name)) for team, name in sport.squads.names(teams))
            if sport.squads
            else Counter()
        )
        for side, entry in zip(sides, roster.entries, strict=True):
            key, action, what = keys[side], SAME, side
            if sport.squads and entry.person:
                what = f"{entry.person}, {side}"
                held[key, fold(entry.person)] -= 1
                if held[key, fold(entry.person)] < 0:
                    try:
                        player = sport.squads.sign(teams[key], entry.person)
                    except Refused as refusal:
                        raise BadRows([Problem(entry.row, str(refusal))]) from None
                    action = f"New {sport.person}"
                    if entry.joined:
                        Registration.objects.create(
                            club=competition.club, person=player.id, team=key, since=entry.joined, author=by
                        )
            elif key not in entered:
                action = "Entered"
                entered.add(key)
            when = wording.moment(entry.joined, spelt_out=True) if entry.joined else ""
            report.rows.append(Read(entry.row, when, what, action))
    return report
