"""A club's castes and scenes, and its sheets as a file."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe
from pydantic_core import to_json

from combat import exchange
from combat.castes import castes_of, save_castes
from combat.forms import CasteTable
from combat.looks import LOOKS
from combat.models import SavedScene
from combat.scene_forms import SceneForm
from combat.scenes import MOST_SCENES, PLACES, scene_of, scenes_of
from rulebook.gorean.scenes import SCENES
from rulebook.words import Refused, counted, listed
from stormcourt.clubs.access import fetch_club, organises
from stormcourt.clubs.keys import digest
from stormcourt.clubs.models import Role
from stormcourt.pages.downloads import download
from stormcourt.pages.forms import posted, render_form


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


@require_safe
def scenes(request: HttpRequest, club_id: str) -> HttpResponse:
    club = fetch_club(request.user, club_id, Role.ORGANISER)
    return render(
        request,
        "combat/scenes.html",
        {"club": club, "scenes": scenes_of(club), "ready": SCENES, **LOOKS},
    )


def edit_scene(request: HttpRequest, club_id: str, scene_id: str = "") -> HttpResponse:
    club = fetch_club(request.user, club_id, Role.ORGANISER)
    saved = get_object_or_404(club.scenes, id=scene_id) if scene_id else None
    if saved and "delete" in request.POST:
        saved.delete()
        return redirect("combat:scenes", club.id)
    scene = scene_of(saved) if saved else scenes_of(club).get(request.GET.get("from", ""), SCENES["duel"])
    form = SceneForm(
        posted(request), scene if saved else scene._replace(name=""), saved.version if saved else 0
    )
    if form.is_valid():
        values = {"name": form.scene.name, "starts": form.scene.starts}
        values["places"] = PLACES.dump_python(form.scene.places, mode="json")
        if saved is None and club.scenes.count() >= MOST_SCENES:
            form.add_error(None, f"A club keeps at most {MOST_SCENES} scenes. Delete one first.")
        elif saved is None:
            saved = SavedScene.objects.create(club=club, **values)
        elif not club.scenes.filter(id=saved.id, version=form.cleaned_data["version"]).update(
            **values, version=F("version") + 1
        ):
            form.add_error(
                None, "Someone else changed this scene after you opened it. Save again to replace theirs."
            )
            form.data = retry = request.POST.copy()
            retry["version"] = str(saved.version)
        if saved and not form.errors:
            return redirect(saved) if "more" in request.POST else redirect("combat:scenes", club.id)
    return render_form(request, "combat/scene.html", form, club=club, saved=saved)


def sheet_file(content: dict[str, Any], title: str) -> HttpResponse:
    return download(to_json(content, indent=1), "application/json", title, "json")


@require_safe
def export_sheets(request: HttpRequest, club_id: str) -> HttpResponse:
    club = fetch_club(request.user, club_id)
    return sheet_file(exchange.export_sheets(club, request.user), f"{club.name} warriors")


class ImportForm(forms.Form):
    file = forms.FileField(
        label="An exported file", widget=forms.FileInput({"accept": ".json,application/json"})
    )


def import_sheets(request: HttpRequest, club_id: str) -> HttpResponse:
    club = fetch_club(request.user, club_id, Role.ORGANISER if request.method == "POST" else Role.MEMBER)
    form = ImportForm(posted(request), request.FILES or None)
    if form.is_valid():
        try:
            file = exchange.read_file(form.cleaned_data["file"].read(exchange.MOST_BYTES + 1))
            messages.success(request, _report(exchange.import_sheets(club, request.user, file)))
            return redirect("combat:warriors", club.id)
        except Refused as refusal:
            form.add_error(None, f"{refusal} Nothing was imported.")
    return render_form(request, "combat/import.html", form, club=club)


def _report(done: exchange.Imported) -> str:
    words = f"Added {counted(done.warriors, 'warrior')} and {counted(done.steeds, 'steed')}."
    if done.already_here:
        words += f" The club already had {counted(done.already_here, 'sheet')} from the file."
    if done.unknown_owners:
        words += (
            f" The GM plays for {listed(it[:40] for it in done.unknown_owners[:10])}, not being members here."
        )
    return words
