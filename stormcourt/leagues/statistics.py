"""Figures, records and ratings, over one competition or all of a club's play that a visitor may see."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from functools import cached_property
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached
from django.db.models import Count, Max, QuerySet, Sum

from rulebook.league.ratings import Rating, ratings
from rulebook.league.results import PLAYED, Result, letter
from stormcourt.clubs.access import Visitor, has_role, listed_for
from stormcourt.clubs.models import Club, Visibility
from stormcourt.leagues.book import in_date_order
from stormcourt.leagues.models import Change, Competition, Fixture
from stormcourt.leagues.sport import Sport, sport_of
from stormcourt.matches.models import Match, Statistic


@dataclass
class Scope:
    club: Club
    sport: Sport
    #: None for the whole club.
    competition: Competition | None
    competitions: QuerySet[Competition]
    matches: QuerySet[Match]
    member: bool

    @cached_property
    def stamp(self) -> Hashable:
        """Changes whenever anything that the figures rest on does."""
        moves = self.matches.aggregate(Count("id"), Sum("seq"), Sum("revision"), Max("moved_at"))
        versions = frozenset(self.competitions.values_list("id", "version"))
        return (
            self.club.id,
            self.club.time_zone,
            self.sport.key,
            not self.competition,
            self.member,
            versions,
            *moves.values(),
        )


def club_scope(user: Visitor, club: Club, sport: Sport) -> Scope:
    competitions = listed_for(user, club.competitions.filter(game=sport.key))
    matches = listed_for(user, club.matches.filter(game=sport.key, status=Match.Status.FINISHED))
    return Scope(club, sport, None, competitions, matches, has_role(user, club))


def competition_scope(user: Visitor, competition: Competition) -> Scope:
    member = has_role(user, competition.club)
    matches = Match.objects.filter(fixture__competition=competition, status=Match.Status.FINISHED)
    if not member:
        matches = matches.exclude(visibility=Visibility.PRIVATE)
    itself = Competition.objects.filter(id=competition.id)
    return Scope(competition.club, sport_of(competition.game), competition, itself, matches, member)


class Meeting(NamedTuple):
    day: date
    time: time
    result: Result
    url: str
    #: Empty for a match outside any competition.
    competition: str


class Record(NamedTuple):
    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    scored: int = 0
    conceded: int = 0


def record_of(key: str, meetings: Iterable[Meeting]) -> Record:
    letters: Counter[str] = Counter()
    scored = conceded = 0
    for result in (each.result for each in meetings):
        side, score = int(result.away == key), result.score or (0, 0)
        letters[letter(result, side)] += 1
        scored, conceded = scored + score[side], conceded + score[1 - side]
    return Record(letters.total(), letters["W"], letters["D"], letters["L"], scored, conceded)


class Figures:
    """Only games that were played count here: a walkover says nothing of anyone's strength."""

    def __init__(self, scope: Scope) -> None:
        self.meetings = _meetings(scope)
        #: By person, then by the side that they played for.
        self.people: defaultdict[str, dict[str, Counter[str]]] = defaultdict(dict)
        self.sides: defaultdict[str, Counter[str]] = defaultdict(Counter)
        rows = Statistic.objects.filter(match__in=scope.matches).values_list("person", "side", "name")
        for person, side, name, value in rows.annotate(Sum("value")).order_by("person", "side"):
            self.people[person].setdefault(side, Counter())[name] = value
            self.sides[side][name] += value
        self.people.default_factory = self.sides.default_factory = None

    @cached_property
    def totals(self) -> dict[str, Counter[str]]:
        return {person: sum(sides.values(), Counter()) for person, sides in self.people.items()}

    @cached_property
    def meetings_of(self) -> dict[str, list[Meeting]]:
        found: dict[str, list[Meeting]] = {}
        for each in self.meetings:
            for key in each.result[:2]:
                found.setdefault(key, []).append(each)
        return found

    @cached_property
    def records(self) -> dict[str, Record]:
        return {key: record_of(key, meetings) for key, meetings in self.meetings_of.items()}

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        return ratings(each.result for each in self.meetings)

    def by_rating(self, names: Mapping[str, str]) -> list[str]:
        return sorted(
            self.ratings.keys() & names.keys(), key=lambda key: (-self.ratings[key].skill, names[key], key)
        )

    def against(self, key: str) -> dict[str, list[Meeting]]:
        """An entrant's games by opponent."""
        found: dict[str, list[Meeting]] = {}
        for each in self.meetings_of.get(key, ()):
            found.setdefault(each.result.away if each.result.home == key else each.result.home, []).append(
                each
            )
        return found


@cached(LRUCache(64), key=lambda scope: scope.stamp, lock=Lock())
def figures_of(scope: Scope) -> Figures:
    return Figures(scope)


def _meetings(scope: Scope) -> list[Meeting]:
    """In date order."""
    titles = dict(scope.competitions.values_list("id", "name"))
    found = []
    for each in in_date_order(Fixture.objects.filter(competition__in=scope.competitions, kind__in=PLAYED)):
        if each.result and each.decided_at:
            decided = each.decided_at.astimezone(scope.club.zone)
            day, clock = (each.day, each.time or time()) if each.day else (decided.date(), decided.time())
            found.append(
                Meeting(day, clock, each.result, each.get_absolute_url(), titles[each.competition_id])
            )
    if not scope.competition:
        entrants = scope.sport.entrants(scope.club.id).values("id")
        for_fixtures = Change.objects.filter(competition__club=scope.club, match__isnull=False).values(
            "match"
        )
        casual = scope.matches.filter(side_a__in=entrants, side_b__in=entrants).exclude(id__in=for_fixtures)
        for match in casual.defer("names", "note"):
            began = match.started_at.astimezone(scope.club.zone)
            result = Result(*match.sides, match.score, match.winner, "live")
            found.append(Meeting(began.date(), began.time(), result, match.get_absolute_url(), ""))
    return sorted(found, key=lambda each: each[:2])


def headings(sport: Sport) -> dict[str, str]:
    rates = {key: rate.label for key, rate in sport.rates.items()}
    return {"played": "Played", **sport.game.rules.statistics, **rates}


def figure(sport: Sport, counts: Mapping[str, int], name: str) -> float | None:
    """A count, or a rate from 0 to 1, which is None until there is something to divide by."""
    if rate := sport.rates.get(name):
        return counts.get(rate.part, 0) / counts[rate.whole] if counts.get(rate.whole) else None
    return counts.get(name, 0)


def ranked(
    sport: Sport, totals: Mapping[str, Counter[str]], names: Mapping[str, str], by: str
) -> Sequence[str]:
    """Best first. Between equal rates, the one that rests on more tries comes first."""
    tries = sport.rates[by].whole if by in sport.rates else by
    return sorted(
        (key for key in totals if key in names),
        key=lambda key: (-(figure(sport, totals[key], by) or 0), -totals[key][tries], names[key], key),
    )


def names_for(scope: Scope, figures: Figures) -> dict[str, str]:
    """Of every entrant and person that has a sheet and appears in the figures."""
    wanted = figures.people.keys() | figures.sides.keys() | figures.meetings_of.keys()
    sheets = (scope.sport.entrants(scope.club.id), scope.sport.people(scope.club.id))
    first, second = (each.order_by().values_list("id", "name") for each in sheets)
    return {
        key: name
        for key, name in (first.union(second, all=True) if scope.sport.squads else first)
        if key in wanted
    }
