"""Clubs in the API, and what other routers borrow: paging, errors and saving through a form."""

from typing import Any

from django.db.models import Q, QuerySet
from django.forms import BaseForm
from django.http import HttpRequest
from ninja import Field, Router, Schema, Status
from ninja.pagination import LimitOffsetPagination, paginate

from rulebook.words import Refused
from stormcourt.clubs.access import fetch_club, signed_in
from stormcourt.clubs.forms import ClubForm
from stormcourt.clubs.members import found_club
from stormcourt.clubs.models import Club, User, Visibility
from stormcourt.clubs.tokens import OPTIONAL

router = Router(tags=["clubs"])


class Paged(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(100, ge=1, le=500)
        offset: int = Field(0, ge=0, le=10**9)


class Strict(Schema):
    """A request body in which a misspelt field is an error."""

    # With a limit on text, pydantic also refuses the lone surrogates that no database can store.
    model_config = {"extra": "forbid", "str_max_length": 10_000}


def refuse_errors(form: BaseForm) -> None:
    """The API checks a write with the same form as the page."""
    if not form.is_valid():
        raise Refused(" ".join(f"{name}: {' '.join(map(str, said))}" for name, said in form.errors.items()))


class ClubIn(Strict):
    name: str
    about: str = ""
    visibility: Visibility = Visibility.UNLISTED
    time_zone: str = "UTC"


class ClubOut(Schema):
    id: str
    name: str
    about: str
    visibility: Visibility
    time_zone: str
    url: str = Field(alias="get_absolute_url")


@router.get("/clubs", response=list[ClubOut], auth=OPTIONAL)
@paginate(Paged)
def list_clubs(request: HttpRequest) -> QuerySet[Club]:
    """Public clubs, and your own."""
    own = list(request.user.roles) if isinstance(request.user, User) else []
    return Club.objects.filter(Q(visibility=Visibility.PUBLIC) | Q(id__in=own)).order_by("name", "id")


@router.post("/clubs", response={201: ClubOut})
def create_club(request: HttpRequest, body: ClubIn) -> Any:
    form = ClubForm(body.dict())
    refuse_errors(form)
    return Status(201, found_club(form.instance, signed_in(request.user)))


@router.get("/clubs/{slug:club_id}", response=ClubOut, auth=OPTIONAL)
def get_club(request: HttpRequest, club_id: str) -> Club:
    return fetch_club(request.user, club_id)
