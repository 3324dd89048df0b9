"""People's figures, and entrants' records and ratings, worked out once for each change."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from threading import Lock

from cachetools import LRUCache, cached
from django.db.models import Sum

from rulebook.league.ratings import Rating, ratings
from stormcourt.clubs.access import Visitor, has_role
from stormcourt.clubs.models import Club
from stormcourt.leagues.meetings import Meeting, Record, meetings_in, record_of
from stormcourt.leagues.models import Competition
from stormcourt.leagues.scope import Scope
from stormcourt.leagues.sport import Sport, sport_of
from stormcourt.matches.models import Statistic


def club_scope(user: Visitor, club: Club, sport: Sport) -> Scope:
    return Scope(club, sport, None, has_role(user, club))


def competition_scope(user: Visitor, competition: Competition) -> Scope:
    return Scope(competition.club, sport_of(competition.game), competition, has_role(user, competition.club))


class Tallies:
    """What the logs of finished matches say of each person who has a sheet."""

    def __init__(self, scope: Scope) -> None:
        self._sport, self._names = scope.sport, scope.all_names()
        self._rankings: dict[str, Sequence[str]] = {}
        #: By person, then by the side that they played for.
        self.people: dict[str, dict[str, dict[str, int]]] = {}
        self.totals: dict[str, Counter[str]] = {}
        self.sides: dict[str, Counter[str]] = {}
        #: By side, then by person.
        self.squads: dict[str, dict[str, dict[str, int]]] = {}
        rows = Statistic.objects.filter(match__in=scope.matches.filter(scope.sport.contests))
        sums = rows.values_list("person", "side", "name").annotate(Sum("value")).order_by("person", "side")
        for (person, side), group in groupby(sums, itemgetter(0, 1)):
            if person in self._names:
                counts = self.people.setdefault(person, {})[side] = {row[2]: row[3] for row in group}
                self.squads.setdefault(side, {})[person] = counts
                self.totals.setdefault(person, Counter()).update(counts)
                self.sides.setdefault(side, Counter()).update(counts)

    def ranked(self, by: str) -> Sequence[str]:
        """Best first. Between equal rates, the one that rests on more tries comes first."""
        sport, totals, names = self._sport, self.totals, self._names
        if by not in self._rankings:
            tries = sport.rates[by].whole if by in sport.rates else by
            self._rankings[by] = sorted(
                totals,
                key=lambda key: (
                    -(figure(sport, totals[key], by) or 0),
                    -totals[key].get(tries, 0),
                    names[key],
                ),
            )
        return self._rankings[by]


class Figures:
    """Each entrant's games, record and rating."""

    def __init__(self, scope: Scope) -> None:
        self.meetings = meetings_in(scope)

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

    @cached_property
    def by_rating(self) -> list[str]:
        return sorted(self.ratings, key=lambda key: (-self.ratings[key].skill, key))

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


@cached(LRUCache(64), key=lambda scope: scope.match_stamp, lock=Lock())
def tallies_of(scope: Scope) -> Tallies:
    return Tallies(scope)


def headings(sport: Sport) -> dict[str, str]:
    rates = {key: rate.label for key, rate in sport.rates.items()}
    return {"played": "Played", **sport.game.rules.statistics, **rates}


def figure(sport: Sport, counts: Mapping[str, int], name: str) -> float | None:
    """A count, or a rate from 0 to 1, which is None until there is something to divide by."""
    if rate := sport.rates.get(name):
        return counts.get(rate.part, 0) / counts[rate.whole] if counts.get(rate.whole) else None
    return counts.get(name, 0)
