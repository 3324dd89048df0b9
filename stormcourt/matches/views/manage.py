"""What an organiser does to a match from outside it: settings, referee's links and rematches."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from stormcourt.clubs.access import fetch
from stormcourt.clubs.keys import digest
from stormcourt.clubs.models import Role
from stormcourt.matches import play
from stormcourt.matches.actors import PASSES, visit_match
from stormcourt.matches.changes import change_match, hand_over
from stormcourt.matches.game import games
from stormcourt.matches.models import Match, RefereePass
from stormcourt.matches.timeline import position_of
from stormcourt.pages.errors import error_page
from stormcourt.pages.forms import render_form
from stormcourt.pages.jinja import url
from stormcourt.pages.links import full_url, qr_code


class SettingsForm(forms.ModelForm[Match]):
    auto_side = forms.TypedChoiceField(
        label="The computer plays", coerce=int, empty_value=None, required=False
    )

    class Meta:
        model = Match
        fields = ["title", "visibility", "table_dice", "auto_side"]
        labels = {"table_dice": "Dice from the table"}
        help_texts = {
            "visibility": "Whoever can see the match can see the names and ratings that it uses, "
            "even from private sheets. Notes are never shown.",
            "table_dice": "The page asks for each roll. Type the faces or paste a dice bot's line.",
        }


@never_cache
def match_settings(request: HttpRequest, match_id: str) -> HttpResponse:
    match = fetch(request.user, Match, match_id, Role.ORGANISER)
    form = SettingsForm(request.POST if "save" in request.POST else None, instance=match)
    form.fields["auto_side"].choices = [("", "Neither side"), *enumerate(match.side_names)]  # type: ignore[attr-defined]
    if form.is_valid():
        change_match(request.user, match, **form.cleaned_data)
        play.let_the_computer_answer(match)
        messages.success(request, "The settings are saved.")
        return redirect(match)
    link = None
    if "hand_over" in request.POST:
        link = full_url(request, url("matches:referee", hand_over(request.user, match)))
    passes = match.passes.order_by("created_at")
    context = {"match": match, "passes": passes, "link": link, "qr": link and qr_code(link)}
    context["may_rematch"] = games()[match.game].may_rematch(position_of(match).setup)
    return render_form(request, "matches/settings.html", form, **context)


@require_POST
def revoke_pass(request: HttpRequest, match_id: str, pass_id: str) -> HttpResponse:
    match = fetch(request.user, Match, match_id, Role.ORGANISER)
    get_object_or_404(match.passes, id=pass_id).delete()
    messages.success(request, "That referee's link no longer works.")
    return redirect("matches:settings", match.id)


@require_safe
def referee(request: HttpRequest, secret: str) -> HttpResponse:
    """Keeps the pass in the session and moves on, so that the address bar is safe to share."""
    held = RefereePass.objects.filter(digest=digest(secret)).first()
    if held is None:
        return error_page(404, "This link has been revoked", "Ask an organiser of the club for a new one.")
    request.session[PASSES] = {**request.session.get(PASSES, {}), held.match_id: held.id}
    return redirect("matches:match", held.match_id)


@require_POST
def self_play(request: HttpRequest, match_id: str) -> HttpResponse:
    match = fetch(request.user, Match, match_id, Role.ORGANISER)
    change_match(request.user, match, plays_itself="start" in request.POST and match.is_live)
    return redirect(match)


@require_POST
def rematch(request: HttpRequest, match_id: str) -> HttpResponse:
    return redirect(play.rematch(*visit_match(request, match_id)))
