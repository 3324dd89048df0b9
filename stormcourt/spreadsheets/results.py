"""Reading a file of results, or of fixtures still to be played."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from datetime import datetime, time
from functools import cache, lru_cache
from typing import NamedTuple

from rulebook.league.results import KINDS, MAX_SCORE, Kind, Result, result
from rulebook.words import Refused, listed
from stormcourt.spreadsheets.columns import Problem, bare, checked_name, fold, read_sheet, shown, spellings
from stormcourt.spreadsheets.dates import Order, order_of, read_date, read_time
from stormcourt.spreadsheets.limits import MAX_ROWS

_HEADINGS = {
    "date": "date matchdate gamedate datetime dateplayed playedon when",
    "time": "time start starttime kickoff",
    "home": "home hometeam homeside team1 teama player1 host first",
    "away": "away awayteam awayside team2 teamb player2 visitor visitors visitingteam guest second",
    "home_score": "homescore homegoals homepoints homepts hometeamscore scorehome score1 scorea fthg hg",
    "away_score": "awayscore awaygoals awaypoints awaypts awayteamscore scoreaway score2 scoreb ftag ag "
    "visitorscore",
    "score": "score ft finalscore fulltime goals",
    "result": "result",
    "kind": "kind resultkind resulttype",
    "winner": "winner",
    "round": "round matchday week",
    "stage": "stage",
    "division": "division",
    "court": "court venue",
    "referee": "referee",
    "reason": "reason",
    "home_seed": "homeseed",
    "away_seed": "awayseed",
}
_KINDS: dict[str, Kind] = {bare(word): kind for kind, label in KINDS.items() for word in (kind, label)}
_KINDS |= {"wo": "walkover", "forfeit": "walkover", "played": "typed"}
_STAGES = {"league": "league", "friendly": "friendly", "knockout": "knockout", "playoffs": "knockout"}
_UNPLAYED = frozenset({"", "v", "vs", "p", "pp", "postponed", "tbc", "tbd", "na"})
_WHOLE = re.compile(r"(\d{1,9})(?:[.,]00?)?")


class Line(NamedTuple):
    row: int
    home: str
    away: str
    #: None for a fixture that has not been played.
    result: Result | None
    #: Midnight stands for no time.
    when: datetime | None
    stage: str = ""
    round: int | None = None
    division: str = ""
    court: str = ""
    referee: str = ""
    reason: str = ""
    #: In a knockout, where a side that is not yet known has no name.
    seeds: tuple[int | None, int | None] = (None, None)


class Results(NamedTuple):
    lines: list[Line]
    problems: list[Problem]
    notes: list[str]
    #: Whether the file has any column for scores. One without is a list of fixtures.
    scored: bool


def read_results(source: bytes | str, order: Order | None = None, most_rows: int = MAX_ROWS) -> Results:
    sheet = read_sheet(
        source,
        _HEADINGS,
        _enough,
        "Results need date, home, away, home_score and away_score.",
        {"score": "score2"},
        most_rows,
    )
    order = order or order_of((row, cells["date"]) for row, cells in sheet.rows if "date" in cells)
    names = spellings(cells[side] for _, cells in sheet.rows for side in ("home", "away") if side in cells)
    day = cache(lambda text: read_date(text, order))
    found = Results(
        [], [], sheet.notes, any(each in sheet.columns for each in ("home_score", "score", "result"))
    )
    seen: dict[tuple[object, ...], int] = {}
    for row, cells in sheet.rows:
        if "score2" in sheet.columns:
            cells["home_score"], cells["away_score"] = cells.pop("score", ""), cells.pop("score2", "")
        elif "home_score" in sheet.columns and "away_score" in sheet.columns:
            cells.pop("score", None)
        elif "score" not in sheet.columns:
            cells["score"] = cells.get("result", "")
        if sum(map(bool, cells.values())) <= 1 or "bye" in (
            cells.get("home", "").lower(),
            cells.get("away", "").lower(),
        ):
            found.notes.append(f"Row {row} was skipped: it is not a match.")
            continue
        try:
            line = _line(row, cells, names, day)
        except Refused as refusal:
            found.problems.append(Problem(row, str(refusal)))
            continue
        if (first := seen.setdefault(line[1:], row)) != row:
            found.notes.append(f"Row {row} is the same as row {first}. They count as two matches.")
        found.lines.append(line)
    if not found.lines and not found.problems:
        raise Refused("The file has headings, but no matches under them.")
    return found


def _enough(columns: Collection[str]) -> bool:
    if "home" not in columns or "away" not in columns:
        return False
    if ("home_score" in columns) != ("away_score" in columns):
        missing = "away_score" if "home_score" in columns else "home_score"
        raise Refused(f"The column {missing} is missing.")
    return True


def _line(
    row: int, cells: Mapping[str, str], names: Mapping[str, str], day: Callable[[str], datetime]
) -> Line:
    stage = _STAGES.get(bare(cells["stage"])) if "stage" in cells else ""
    if stage is None:
        raise Refused(f"The stage {shown(cells['stage'])} is not league, knockout, play-offs or friendly.")
    for side in ("home", "away"):
        if side not in cells and (stage != "knockout" or _score(cells)):
            raise Refused(f"The {side} side is missing.")
    home, away = (checked_name(names[cells[side]]) if side in cells else "" for side in ("home", "away"))
    if home and home == away:
        raise Refused(f"{home} cannot play itself.")
    when = day(cells["date"]) if cells.get("date", "tbc").lower() not in _UNPLAYED else None
    if when and cells.get("time", "tbc").lower() not in _UNPLAYED and when.time() == time():
        when = datetime.combine(when, read_time(cells["time"]), when.tzinfo)
    division, court, referee = (
        checked_name(cells[each]) if each in cells else "" for each in ("division", "court", "referee")
    )
    return Line(
        row,
        home,
        away,
        _result(home, away, cells),
        when,
        stage,
        _ordinal(cells.get("round")),
        division,
        court,
        referee,
        cells.get("reason", "")[:200],
        (_ordinal(cells.get("home_seed")), _ordinal(cells.get("away_seed"))),
    )


def _ordinal(text: str | None) -> int | None:
    found = text and re.fullmatch(r"\D*([1-9]\d{0,2})", text)
    return int(found[1]) if found else None


def _result(home: str, away: str, cells: Mapping[str, str]) -> Result | None:
    score = _score(cells)
    kind = _KINDS.get(bare(cells["kind"])) if "kind" in cells else "typed"
    if kind is None:
        raise Refused(f"{shown(cells['kind'])} is not a kind of result. Use {listed(KINDS.values(), 'or')}.")
    winner = None
    if "winner" in cells:
        sides = {"draw": None, "tie": None, "-": None, "home": 0, "away": 1, fold(home): 0, fold(away): 1}
        if fold(cells["winner"]) not in sides:
            raise Refused(f"The winner, {shown(cells['winner'])}, is neither {home} nor {away}.")
        winner = sides[fold(cells["winner"])]
    if kind == "typed" and score is None and winner is None:
        return None
    if kind == "live" and "winner" not in cells:
        kind = "typed"
    return result(home, away, kind, score, winner)


def _score(cells: Mapping[str, str]) -> tuple[int, int] | None:
    if text := cells.get("score"):
        if _blank(text):
            return None
        halves = re.split(r" ?[-–—−:] ?", text)
        if len(halves) != 2 or re.fullmatch(r"0\d:\d\d", text):
            raise Refused(
                f"{shown(text)} is not a score like 3-1. If the spreadsheet made it a date, use two columns."
            )
    else:
        halves = [cells.get("home_score", ""), cells.get("away_score", "")]
    if _blank(halves[0]) and _blank(halves[1]):
        return None
    return _number(halves[0], "home"), _number(halves[1], "away")


def _blank(text: str) -> bool:
    return not text.isdigit() and not text.startswith("#") and bare(text) in _UNPLAYED


@lru_cache(maxsize=256)
def _number(text: str, side: str) -> int:
    found = _WHOLE.fullmatch(unicodedata.normalize("NFKC", text))
    if not text:
        raise Refused(f"The {side} score is missing.")
    if not found or int(found[1]) > MAX_SCORE:
        raise Refused(f"The {side} score, {shown(text)}, is not a whole number from 0 to {MAX_SCORE}.")
    return int(found[1])
