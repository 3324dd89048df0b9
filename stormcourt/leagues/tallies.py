"""People's figures, from the logs of finished matches."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet, Sum

from stormcourt.leagues.scope import Scope, per_scope
from stormcourt.leagues.sport import Sport
from stormcourt.matches.models import Match, Statistic

#: With more new matches than this, it is as quick to count them all again.
_FEW = 200

Counts = dict[str, int]
Lines = dict[str, dict[str, Counts]]


class Tallies:
    """Of each person who has a sheet. Requests share it, so what it takes from `earlier` is never changed."""

    def __init__(self, scope: Scope, earlier: "Tallies | None" = None) -> None:
        contests = scope.matches.filter(scope.sport.contests)
        self._sport, self._names, counted = scope.sport, scope.all_names(), _versions(contests)
        if earlier and not earlier._leads_to(counted, self._names):
            earlier = None
        #: By person, then by the side that they played for.
        self.people: Lines = dict(earlier.people) if earlier else {}
        #: By side, then by person.
        self.squads: Lines = dict(earlier.squads) if earlier else {}
        self.totals: dict[str, Counts] = dict(earlier.totals) if earlier else {}
        self.sides: dict[str, Counts] = dict(earlier.sides) if earlier else {}
        self._counted: frozenset[Any] | None = counted
        self._ranks: dict[str, list[tuple[float, int, str, str]]] = {}
        self._rankings: dict[str, list[str]] = {}
        if earlier:
            changed = self._add([key for key, _ in counted.difference(earlier._counted or ())])
            for by, ranks in list(earlier._ranks.items()):
                self._rank(by, changed, [each for each in ranks if each[-1] not in changed])
        else:
            self._add(contests)
        if _versions(contests) != counted:
            # A match changed meanwhile, and there is no telling how it was counted.
            self._counted = None

    def _leads_to(self, matches: frozenset[Any], names: Mapping[str, str]) -> bool:
        """All that it counted still stands, and little has been added."""
        if self._counted is None or not self._counted <= matches or len(matches) > len(self._counted) + _FEW:
            return False
        return self._names.items() <= names.items()

    def _add(self, matches: QuerySet[Match] | list[str]) -> set[str]:
        """Returns the people whose figures changed."""
        rows = Statistic.objects.filter(match__in=matches)
        sums = rows.values_list("person", "side", "name").annotate(Sum("value")).order_by("person", "side")
        by_person: Lines = defaultdict(dict)
        by_side: Lines = defaultdict(dict)
        for (person, side), group in groupby(sums, itemgetter(0, 1)):
            if person in self._names:
                by_person[person][side] = by_side[side][person] = {row[2]: row[3] for row in group}
        _merge(self.people, self.totals, by_person)
        _merge(self.squads, self.sides, by_side)
        return set(by_person)

    def _rank(self, by: str, people: Collection[str], others: list[tuple[float, int, str, str]]) -> None:
        sport, totals = self._sport, self.totals
        tries = sport.rates[by].whole if by in sport.rates else by
        ranks = [
            (-(figure(sport, totals[key], by) or 0), -totals[key].get(tries, 0), self._names[key], key)
            for key in people
        ]
        self._ranks[by] = sorted(others + ranks)
        self._rankings[by] = [each[-1] for each in self._ranks[by]]

    def ranked(self, by: str) -> list[str]:
        """Best first. Between equal rates, the one that rests on more tries comes first."""
        if by not in self._rankings:
            self._rank(by, self.totals, [])
        return self._rankings[by]


def _versions(matches: QuerySet[Match]) -> frozenset[Any]:
    return frozenset(matches.values_list("id", "seq"))


def _merge(lines: Lines, totals: dict[str, Counts], more: Lines) -> None:
    for key, new in more.items():
        old = lines.get(key, {})
        added = {other: _sum(old[other], line) if other in old else line for other, line in new.items()}
        lines[key] = dict(sorted((old | added).items()))
        totals[key] = _sum(totals.get(key, {}), *new.values())


def _sum(first: Counts, *others: Counts) -> Counts:
    total = dict(first)
    for counts in others:
        for name, value in counts.items():
            total[name] = total.get(name, 0) + value
    return total


tallies_of = per_scope(Tallies, lambda scope: scope.match_stamp)


def headings(sport: Sport) -> dict[str, str]:
    rates = {key: rate.label for key, rate in sport.rates.items()}
    return {"played": "Played", **sport.game.rules.statistics, **rates}


def figure(sport: Sport, counts: Mapping[str, int], name: str) -> float | None:
    """A count, or a rate from 0 to 1, which is None until there is something to divide by."""
    if rate := sport.rates.get(name):
        return counts.get(rate.part, 0) / counts[rate.whole] if counts.get(rate.whole) else None
    return counts.get(name, 0)
