"""Entrants' records and ratings, worked out once for each change."""

from functools import cached_property

from rulebook.league.ratings import Rating, ratings
from stormcourt.clubs.access import Visitor, has_role
from stormcourt.clubs.models import Club
from stormcourt.leagues.meetings import Meeting, Record, meetings_in, record_of
from stormcourt.leagues.models import Competition
from stormcourt.leagues.scope import Scope, per_scope
from stormcourt.leagues.sport import Sport, sport_of

#: Results seldom arrive in date order, so this many of the latest games are always rated again.
_RECENT = 40


def club_scope(user: Visitor, club: Club, sport: Sport) -> Scope:
    return Scope(club, sport, None, has_role(user, club))


def competition_scope(user: Visitor, competition: Competition) -> Scope:
    return Scope(competition.club, sport_of(competition.game), competition, has_role(user, competition.club))


class Figures:
    """Each entrant's games, record and rating."""

    def __init__(self, scope: Scope, earlier: "Figures | None" = None) -> None:
        self.meetings = meetings_in(scope)
        #: Some first games and the ratings after them, kept for as long as those games stand.
        self._rated: tuple[list[Meeting], dict[str, Rating]] = ([], {})
        if earlier and (rated := earlier._rated)[0] == self.meetings[: len(rated[0])]:
            self._rated = rated

    @cached_property
    def meetings_of(self) -> dict[str, list[Meeting]]:
        found: dict[str, list[Meeting]] = {}
        for each in self.meetings:
            for key in each.result[:2]:
                found.setdefault(key, []).append(each)
        return found

    def record(self, key: str) -> Record:
        return record_of(key, self.meetings_of.get(key, ()))

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        games, before = self._rated
        settled = self.meetings[: max(len(games), len(self.meetings) - _RECENT)]
        after = ratings((each.result for each in settled[len(games) :]), before)
        self._rated = settled, after
        return ratings((each.result for each in self.meetings[len(settled) :]), after)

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


figures_of = per_scope(Figures, lambda scope: scope.stamp)
