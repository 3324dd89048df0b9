"""A club's table of castes."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from combat.castes import castes_of, save_castes
from combat.forms import CasteTable
from rulebook.words import listed
from stormcourt.clubs.access import fetch_club, organises
from stormcourt.clubs.keys import digest
from stormcourt.clubs.models import Role
from stormcourt.pages.forms import posted


def castes(request: HttpRequest, club_id: str) -> HttpResponse:
    club = fetch_club(request.user, club_id, Role.ORGANISER if request.method == "POST" else None)
    table = castes_of(club)
    seen, fault = digest(repr(table))[:16], ""
    rows = CasteTable(posted(request), initial=[{"name": it, "was": it, "dice": table[it]} for it in table])
    if rows.is_valid() and request.POST.get("seen") == seen:
        given = rows.rows()  # type: ignore[attr-defined]
        renamed = {row["was"]: row["name"] for row in given if row["was"] not in ("", row["name"])}
        save_castes(club, {row["name"]: row["dice"] for row in given}, renamed)
        messages.success(
            request, "The castes are saved. Fights under way keep the dice that they began with."
        )
        return redirect("combat:castes", club.id)
    if rows.is_valid():
        saved = listed(f"{name} 2d{dice}" for name, dice in table.items())
        fault = f"Someone else has changed the table to {saved}. Save again to replace theirs."
    context = {"club": club, "table": table, "rows": rows if organises(request.user, club) else None}
    return render(
        request,
        "combat/castes.html",
        {**context, "seen": seen, "fault": fault},
        status=422 if rows.is_bound else 200,
    )
