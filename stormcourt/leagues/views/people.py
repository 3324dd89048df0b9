"""Transferring a player, and anonymising a person."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from rulebook.words import Refused
from stormcourt.clubs.access import fetch, signed_in
from stormcourt.clubs.models import Role
from stormcourt.leagues import anonymity, transfers, wording
from stormcourt.leagues.forms.fields import DayField
from stormcourt.leagues.models import today
from stormcourt.leagues.sport import sport_of
from stormcourt.pages.forms import posted, render_form
from stormcourt.pages.jinja import url


class TransferForm(forms.Form):
    team: "forms.ModelChoiceField[Any]" = forms.ModelChoiceField(None, label="New team", empty_label="Choose")
    day = DayField(label="From", help_text="With a day to come, they move when it begins.")


def transfer(request: HttpRequest, game: str, key: str) -> HttpResponse:
    sport = sport_of(game)
    if not sport.squads:
        raise Http404
    player = fetch(request.user, sport.squads.model, key, Role.ORGANISER)
    if "cancel" in request.POST:
        transfers.call_off(player)
        messages.success(request, "The transfer is called off.")
        return redirect(url("leagues:record", game, key))
    form = TransferForm(posted(request), initial={"day": today(player.club)})
    teams = sport.entrants(player.club.id).filter(archived=False).exclude(id=sport.squads.team_of(player))
    form.fields["team"].queryset = teams.order_by("name")  # type: ignore[attr-defined]
    if form.is_valid():
        try:
            transfers.transfer(sport.squads, player, by=signed_in(request.user), **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            team, day = form.cleaned_data["team"], wording.moment(form.cleaned_data["day"])
            messages.success(request, f"{player} plays for {team} from {day}.")
            return redirect(url("leagues:record", game, key))
    intro = "Figures from matches already played stay with the old team."
    return render_form(
        request,
        "leagues/person.html",
        form,
        club=player.club,
        title=f"Transfer {player}",
        intro=intro,
        verb="Transfer",
    )


class SureForm(forms.Form):
    sure = forms.BooleanField(label="I understand that this cannot be undone")


def anonymise(request: HttpRequest, game: str, key: str) -> HttpResponse:
    sport = sport_of(game)
    person = fetch(request.user, sport.person_model, key, Role.ORGANISER)
    form = SureForm(posted(request))
    if form.is_valid():
        anonymity.anonymise(sport, person)
        messages.success(request, f"They are now {person}.")
        return redirect(url("leagues:record", game, key))
    intro = (
        "The name is replaced on the sheet, in every league and in each of their matches, rulings included. "
        "The sheet's notes and owner are erased. The figures stay. A nickname or another spelling is "
        "not found."
    )
    return render_form(
        request,
        "leagues/person.html",
        form,
        club=person.club,
        title=f"Anonymise {person}",
        intro=intro,
        verb="Anonymise",
    )
