"""The queries behind every league page, with their SQL built once."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model
from django.db.models.base import ModelState
from django.http import Http404
from django.shortcuts import get_object_or_404

from stormcourt.clubs.access import Visitor, can_see, require
from stormcourt.clubs.compiled import Lookup, columns, instance
from stormcourt.clubs.models import Club, Role
from stormcourt.leagues.models import Competition, Fixture

M = TypeVar("M", bound=Model)

_WITH_CLUB = Lookup(
    lambda key: Competition.objects.filter(id=key).values_list(
        *columns(Competition), *columns(Club, "club__")
    )
)
_VERSIONS = Lookup(lambda club_id: Competition.objects.filter(club_id=club_id).values_list("id", "version"))
_FIXTURE = Lookup(lambda key: Fixture.objects.filter(id=key).values_list(*columns(Fixture)))
_FIXTURE_VERSIONS = Lookup(
    lambda key: Fixture.objects.filter(competition_id=key).values_list("id", "version")
)
#: With more changed fixtures than this, it is quicker to read them all.
_FEW = 20


def competition_by_id(competition_id: str) -> Competition:
    row = _WITH_CLUB.first(competition_id) if competition_id.isalnum() else None
    if row is None:
        raise Http404
    own = len(Competition._meta.concrete_fields)
    competition = instance(Competition, row[:own])
    competition.club = instance(Club, row[own:])
    return competition


def fetch_competition(user: Visitor, competition_id: str, role: Role | None = None) -> Competition:
    competition = competition_by_id(competition_id)
    if not can_see(user, competition):
        raise Http404
    if role is not None:
        require(user, competition.club, role)
    return competition


def fetch_fixture(user: Visitor, fixture_id: str, role: Role | None = None) -> Fixture:
    fixture = get_object_or_404(Fixture, id=fixture_id)
    fixture.competition = fetch_competition(user, fixture.competition_id, role)
    return fixture


def versions_in(club_id: str) -> frozenset[tuple[Any, ...]]:
    """Changes whenever any of the club's competitions does."""
    return frozenset(map(tuple, _VERSIONS.all(club_id)))


@cache
def _parts(model: type[Model]) -> Lookup:
    return Lookup(lambda key: model._default_manager.filter(competition_id=key).values_list(*columns(model)))


def parts_of(competition: Competition, model: type[M]) -> list[M]:
    """Its entrants, fixtures or adjustments. `Model.__init__` is passed by: it costs more than the query."""
    names, found = columns(model), []
    for row in _parts(model).all(competition.id):
        part, state = object.__new__(model), ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        part.__dict__ = dict(zip(names, row, strict=True), _state=state)
        found.append(part)
    return found


def fixtures_of(competition: Competition, known: Mapping[str, Fixture]) -> list[Fixture]:
    """Those that are known, by id, are read again only if their versions have risen."""
    versions = _FIXTURE_VERSIONS.all(competition.id) if known else []
    same = [known[key] for key, version in versions if key in known and known[key].version == version]
    if not same or len(versions) - len(same) > _FEW:
        return parts_of(competition, Fixture)
    changed = {key for key, _ in versions} - {each.id for each in same}
    return same + [instance(Fixture, row) for key in changed for row in _FIXTURE.all(key)]
