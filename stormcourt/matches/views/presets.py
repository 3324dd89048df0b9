"""A club's named house rules."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from rulebook.house import departures
from stormcourt.clubs.access import fetch_club
from stormcourt.clubs.models import Role
from stormcourt.matches.game import game_named, games
from stormcourt.matches.house import HouseForm, house_values, read_house
from stormcourt.matches.models import Preset
from stormcourt.pages.forms import posted, render_form
from stormcourt.pages.paging import page_of


class NameForm(forms.ModelForm[Preset]):
    class Meta:
        model = Preset
        fields = ["name"]


def presets(request: HttpRequest, club_id: str) -> HttpResponse:
    club = fetch_club(request.user, club_id, Role.MEMBER)
    page = page_of(request, club.presets.order_by("name", "id"))
    sections = [
        (game, [(each, departures(read_house(game, each.values))) for each in page if each.game == game.key])
        for game in games().values()
    ]
    return render(request, "matches/presets.html", {"club": club, "sections": sections, "page": page})


def edit_preset(
    request: HttpRequest, club_id: str, game_key: str, preset_id: str | None = None
) -> HttpResponse:
    club, game = fetch_club(request.user, club_id, Role.ORGANISER), game_named(game_key)
    preset = Preset(club=club, game=game.key)
    if preset_id:
        preset = get_object_or_404(club.presets, id=preset_id, game=game.key)
    if preset_id and "delete" in request.POST:
        preset.delete()
        messages.success(request, f"{preset} is deleted. Matches that used it keep their rules.")
        return redirect("matches:presets", club.id)
    naming, form = NameForm(posted(request), instance=preset), HouseForm(game, posted(request), preset.values)
    if naming.is_valid() and form.is_valid():
        preset.values = house_values(game, form.house)
        preset.save()
        messages.success(
            request, f"{preset} is saved. Matches under way keep the rules that they began with."
        )
        return redirect("matches:presets", club.id)
    context = {"club": club, "game": game, "naming": naming, "house": form, "saved": bool(preset_id)}
    return render_form(request, "matches/preset.html", naming if naming.errors else form, **context)
