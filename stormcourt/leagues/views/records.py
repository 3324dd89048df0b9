"""Leader boards, and the record of one team, player or warrior."""

from collections import Counter
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rulebook.words import Refused
from stormcourt.clubs.access import Visitor, fetch, fetch_club, organises, signed_in
from stormcourt.clubs.models import Role, Visibility
from stormcourt.clubs.sheets import Sheet
from stormcourt.leagues import people
from stormcourt.leagues.forms.fields import DayField
from stormcourt.leagues.models import Competition
from stormcourt.leagues.sport import Sport, names_in, sport_of
from stormcourt.leagues.statistics import (
    Scope,
    club_scope,
    competition_scope,
    figure,
    figures_of,
    headings,
    names_for,
    ranked,
    record_of,
)
from stormcourt.leagues.views.common import page
from stormcourt.pages.forms import posted, render_form
from stormcourt.pages.jinja import percent, url
from stormcourt.pages.paging import page_of

LEADERS = 5


def fetch_sheet(user: Visitor, sport: Sport, key: str, role: Role | None = None) -> Sheet:
    if sport.squads and sport.squads.model._default_manager.filter(id=key).exists():
        return fetch(user, sport.squads.model, key, role)
    return fetch(user, sport.entrant_model, key, role)


def _shown(sport: Sport, counts: Counter[str], name: str) -> str:
    value = figure(sport, counts, name)
    return "–" if value is None else percent(value) if name in sport.rates else str(value)


def _page(request: HttpRequest, scope: Scope, template: str, **context: Any) -> HttpResponse:
    sport, competition = scope.sport, scope.competition
    context |= {"columns": headings(sport), "shown": partial(_shown, sport)}
    if competition:
        return page(
            request,
            competition,
            template,
            link=lambda key: f"/leagues/{competition.id}/records/{key}",
            **context,
        )
    public = set()
    for sheets in () if scope.member else (sport.entrants(scope.club.id), sport.people(scope.club.id)):
        public |= set(sheets.filter(visibility=Visibility.PUBLIC).values_list("id", flat=True))
    shared = {
        "competition": None,
        "club": scope.club,
        "sport": sport,
        "organiser": organises(request.user, scope.club),
        "link": lambda key: f"/records/{sport.key}/{key}" if scope.member or key in public else "",
    }
    return render(request, f"leagues/{template}.html", shared | context)


def _leaders(request: HttpRequest, scope: Scope) -> HttpResponse:
    sport, figures = scope.sport, figures_of(scope)
    names, by = names_for(scope, figures), request.GET.get("by", "")
    by = by if by in headings(sport) else sport.headline[0]
    boards = {
        name: [
            key
            for key in ranked(sport, figures.totals, names, name)[:LEADERS]
            if figure(sport, figures.totals[key], name)
        ]
        for name in sport.headline
    }
    everyone = ranked(sport, figures.totals, names, by)
    by_rating = request.GET.get("show") == "ratings" or not everyone
    listing = page_of(request, figures.by_rating(names) if by_rating else everyone)
    context = {"figures": figures, "names": names, "boards": boards, "by": by, "by_rating": by_rating}
    return _page(request, scope, "statistics", page=listing, **context)


def competition_leaders(request: HttpRequest, competition_id: str) -> HttpResponse:
    return _leaders(
        request, competition_scope(request.user, fetch(request.user, Competition, competition_id))
    )


def club_leaders(request: HttpRequest, club_id: str, game: str) -> HttpResponse:
    return _leaders(request, club_scope(request.user, fetch_club(request.user, club_id), sport_of(game)))


def _record(
    request: HttpRequest, scope: Scope, key: str, known: dict[str, str], sheet: Sheet | None
) -> HttpResponse:
    sport, figures = scope.sport, figures_of(scope)
    names = names_for(scope, figures) | known
    if key not in names:
        raise Http404
    is_team = bool(sport.squads) and sport.entrants(scope.club.id).filter(id=key).exists()
    is_entrant = is_team or not sport.squads
    against, rival = figures.against(key), request.GET.get("against", "")
    if is_team:
        lines = {
            person: sides[key] for person, sides in figures.people.items() if key in sides and person in names
        }
    else:
        lines = figures.people.get(key, {}) if sport.squads else {}
    registrations = [*people.registrations(key)] if sheet and not is_entrant and scope.member else []
    names |= (
        sport.entrants(scope.club.id)
        .filter(id__in=[each.team for each in registrations])
        .values_list("id", "name")
    )
    return _page(
        request,
        scope,
        "record",
        key=key,
        sheet=sheet,
        names=names,
        is_team=is_team,
        is_entrant=is_entrant,
        record=figures.records.get(key),
        rating=figures.ratings.get(key) if is_entrant else None,
        totals=(figures.sides if is_team else figures.totals).get(key),
        lines=sorted(lines.items(), key=lambda each: names.get(each[0], "")),
        rivals=sorted((names[other], other, record_of(key, games)) for other, games in against.items()),
        rival=rival if rival in against else "",
        page=page_of(request, (against.get(rival) or figures.meetings_of.get(key, []))[::-1], 20),
        registrations=registrations,
        entered=scope.competitions.filter(entrants__key=key).order_by("-created_at")[:12] if sheet else (),
    )


def competition_record(request: HttpRequest, competition_id: str, key: str) -> HttpResponse:
    competition = fetch(request.user, Competition, competition_id)
    return _record(request, competition_scope(request.user, competition), key, names_in(competition), None)


def record(request: HttpRequest, game: str, key: str) -> HttpResponse:
    sport = sport_of(game)
    sheet = fetch_sheet(request.user, sport, key)
    return _record(request, club_scope(request.user, sheet.club, sport), key, {key: sheet.name}, sheet)


class TransferForm(forms.Form):
    team: "forms.ModelChoiceField[Any]" = forms.ModelChoiceField(None, label="New team", empty_label="Choose")
    day = DayField(label="From")


def transfer(request: HttpRequest, game: str, key: str) -> HttpResponse:
    sport = sport_of(game)
    if not sport.squads:
        raise Http404
    player = fetch(request.user, sport.squads.model, key, Role.ORGANISER)
    form = TransferForm(posted(request), initial={"day": people.today(player.club)})
    teams = sport.entrants(player.club.id).filter(archived=False).exclude(id=sport.squads.team_of(player))
    form.fields["team"].queryset = teams.order_by("name")  # type: ignore[attr-defined]
    if form.is_valid():
        try:
            people.transfer(sport.squads, player, by=signed_in(request.user), **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"{player} now plays for {form.cleaned_data['team']}.")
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
    person = fetch(
        request.user, sport.squads.model if sport.squads else sport.entrant_model, key, Role.ORGANISER
    )
    form = SureForm(posted(request))
    if form.is_valid():
        people.anonymise(sport, person)
        messages.success(request, f"They are now {person}.")
        return redirect(url("leagues:record", game, key))
    intro = (
        "The name is replaced on the sheet, in every match and in every league, and the sheet's notes "
        "and owner are erased. The figures stay. Words typed into a match, such as the reason for a "
        "ruling, are not changed."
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
