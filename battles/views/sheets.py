"""Teams, rosters and character sheets. An edit is a page of its own, or with htmx a card changed in place."""

from copy import copy
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from battles import rosters
from battles.abilities import rows_to_edit
from battles.access import may_name_team, visible_roster
from battles.forms import NamesForm, NewTeamForm, PlayerForm, TeamForm
from battles.models import Player, Team, shelf
from rulebook.battles.sheets import KINDS, ROLES, USUAL, usual_ability
from rulebook.herowars.ratings import show_rating
from rulebook.words import Refused
from stormcourt.clubs.access import fetch, fetch_club, listed_for
from stormcourt.clubs.models import Role
from stormcourt.clubs.sheets import fetch_to_edit
from stormcourt.pages.forms import posted, render_form
from stormcourt.pages.paging import page_of

_SHEET_WORDS = {"may_name_team": may_name_team, "rating": show_rating, "kinds": KINDS, "roles": ROLES}


def _searched(request: HttpRequest, sheets: QuerySet[Any]) -> QuerySet[Any]:
    wanted = request.GET.get("q", "").replace("\0", "").strip()[:80]
    sheets = listed_for(request.user, sheets).filter(shelf("archived" in request.GET))
    return sheets.filter(name__icontains=wanted) if wanted else sheets


def teams(request: HttpRequest, club_id: str) -> HttpResponse:
    club = fetch_club(request.user, club_id)
    page = page_of(request, _searched(request, Team.objects.filter(club=club)).order_by("name", "id"))
    players = listed_for(
        request.user, Player.objects.filter(team__in=[each.id for each in page], archived=False)
    )
    sizes = dict(players.values_list("team_id").annotate(Count("id")))
    return render(request, "battles/teams.html", {"club": club, "page": page, "sizes": sizes})


def players(request: HttpRequest, club_id: str) -> HttpResponse:
    club = fetch_club(request.user, club_id)
    found = _searched(request, club.players.all()).select_related("team").order_by("name", "id")
    return render(
        request, "battles/players.html", {"club": club, "page": page_of(request, found), **_SHEET_WORDS}
    )


def new_team(request: HttpRequest, club_id: str) -> HttpResponse:
    club = fetch_club(request.user, club_id, Role.MEMBER)
    form = NewTeamForm(posted(request), instance=Team(club=club), user=request.user)
    if form.is_valid():
        return redirect(form.found())
    return render_form(request, "battles/new_team.html", form, club=club)


def team(request: HttpRequest, team_id: str) -> HttpResponse:
    """Also takes the names that are pasted under the roster."""
    form = NamesForm(posted(request))
    sheet = (fetch_to_edit if form.is_bound else fetch)(
        request.user, Team.objects.select_related("owner"), team_id
    )
    if form.is_valid():
        try:
            rosters.add_players(sheet, form.cleaned_data["names"], request.user)
            return redirect(sheet)
        except Refused as refusal:
            form.add_error("names", str(refusal))
    rivals = Team.objects.filter(club=sheet.club, archived=False).exclude(id=sheet.id)
    context = {"roster": visible_roster(request.user, sheet), "has_rival": rivals.exists, **_SHEET_WORDS}
    return render_form(request, "battles/team.html", form, club=sheet.club, team=sheet, **context)


def edit_team(request: HttpRequest, team_id: str) -> HttpResponse:
    sheet = fetch_to_edit(request.user, Team, team_id)
    was, form = copy(sheet), TeamForm(posted(request), instance=sheet, user=request.user)
    with transaction.atomic():
        if form.commit():
            rosters.follow_team(sheet, was, request.user)
            return redirect(sheet)
    return render_form(request, "battles/edit_team.html", form, club=sheet.club, team=sheet)


def player(request: HttpRequest, player_id: str) -> HttpResponse:
    sheet = fetch(request.user, Player.objects.select_related("team"), player_id)
    context = {"club": sheet.club, "player": sheet, **_SHEET_WORDS}
    return render(request, "battles/player.html", context)


def new_player(request: HttpRequest, club_id: str) -> HttpResponse:
    return _edit(request, Player(club=fetch_club(request.user, club_id, Role.MEMBER)))


def edit_player(request: HttpRequest, player_id: str) -> HttpResponse:
    return _edit(request, fetch_to_edit(request.user, Player, player_id))


def _edit(request: HttpRequest, sheet: Player) -> HttpResponse:
    new, old_team = sheet._state.adding, sheet.team_id
    form = PlayerForm(posted(request), instance=sheet, user=request.user, auto_id=f"{sheet.id}-%s")
    with transaction.atomic():
        if form.commit():
            if not new:
                rosters.note_transfer(sheet, old_team, request.user)
            return redirect(sheet)
    context = {
        "club": sheet.club,
        "player": sheet,
        "new": new,
        "rows": rows_to_edit(form["abilities"]),
        "usual": USUAL,
        "usual_ability": usual_ability,
    }
    return render_form(request, "battles/edit_player.html", form, **context, **_SHEET_WORDS)


@require_POST
def clone_team(request: HttpRequest, team_id: str) -> HttpResponse:
    return redirect(rosters.clone_team(fetch(request.user, Team, team_id, Role.MEMBER), request.user))


@require_POST
def clone_player(request: HttpRequest, player_id: str) -> HttpResponse:
    return redirect(rosters.clone_player(fetch(request.user, Player, player_id, Role.MEMBER), request.user))


@require_POST
def archive_team(request: HttpRequest, team_id: str) -> HttpResponse:
    return _archive(request, fetch_to_edit(request.user, Team, team_id))


@require_POST
def archive_player(request: HttpRequest, player_id: str) -> HttpResponse:
    return _archive(request, fetch_to_edit(request.user, Player, player_id))


def _archive(request: HttpRequest, sheet: Team | Player) -> HttpResponse:
    rosters.set_archived(sheet, "restore" not in request.POST)
    messages.success(
        request, f"{sheet} is {'archived, and stays in past matches' if sheet.archived else 'restored'}."
    )
    return redirect(sheet)
