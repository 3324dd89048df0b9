"""Reading a file of teams and their players, or of warriors."""

from datetime import date
from typing import NamedTuple

from rulebook.words import Refused
from stormcourt.spreadsheets.columns import Problem, checked_name, read_sheet, spellings
from stormcourt.spreadsheets.dates import Order, order_of, read_date

_HEADINGS = {
    "team": "team teamname side entrant",
    "person": "player playername name fullname warrior warriorname",
    "given": "firstname givenname forename",
    "family": "lastname familyname surname",
    "division": "division",
    "joined": "joined from since datejoined registered",
}


class Entry(NamedTuple):
    row: int
    team: str
    #: Empty where the row names only a team.
    person: str
    division: str
    joined: date | None


class Roster(NamedTuple):
    entries: list[Entry]
    problems: list[Problem]
    notes: list[str]


def read_roster(source: bytes | str, order: Order | None = None, *, teams: bool = True) -> Roster:
    """A team named once above its players, as merged cells leave it, holds until the next is named."""
    sheet = read_sheet(
        source,
        _HEADINGS,
        lambda columns: "team" in columns or (not teams and ("person" in columns or "given" in columns)),
        "A roster needs team and player." if teams else "A roster needs a column called warrior.",
    )
    order = order or order_of((row, cells["joined"]) for row, cells in sheet.rows if "joined" in cells)
    names = spellings(cells["team"] for _, cells in sheet.rows if "team" in cells)
    found = Roster([], [], sheet.notes)
    team = ""
    for row, cells in sheet.rows:
        team = names[cells["team"]] if "team" in cells else team
        person = cells.get("person") or f"{cells.get('given', '')} {cells.get('family', '')}".strip()
        try:
            if not (team if teams else person or "team" in cells):
                raise Refused(f"The {'team' if teams else 'name'} is missing.")
            joined = read_date(cells["joined"], order).date() if "joined" in cells else None
            division = checked_name(cells.get("division", ""))
            found.entries.append(Entry(row, checked_name(team), checked_name(person), division, joined))
        except Refused as refusal:
            found.problems.append(Problem(row, str(refusal)))
    if not found.entries and not found.problems:
        raise Refused("The file has headings, but no names under them.")
    return found
