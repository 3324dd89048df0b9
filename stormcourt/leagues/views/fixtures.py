"""The list of fixtures, where scores are typed and matches started, and each fixture's own page."""

import re
from itertools import groupby
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from rulebook.league.results import played
from rulebook.words import Refused
from stormcourt.clubs.access import organises, signed_in
from stormcourt.clubs.models import Role, User
from stormcourt.leagues import draws, results
from stormcourt.leagues.book import Book, book_of
from stormcourt.leagues.clashes import known_clashes
from stormcourt.leagues.effects import spoken
from stormcourt.leagues.forms.fields import by_name
from stormcourt.leagues.forms.fixtures import BookingForm, ResultForm, RulingForm, score_field
from stormcourt.leagues.models import Competition, Fixture, today
from stormcourt.leagues.queries import fetch_competition, fetch_fixture
from stormcourt.leagues.sport import names_ever, names_in, sport_of
from stormcourt.leagues.views.common import change_page, page, to_organise
from stormcourt.pages.forms import posted
from stormcourt.pages.jinja import counted, url
from stormcourt.pages.paging import page_of

PAGE = 40


def fixtures(request: HttpRequest, competition_id: str, outstanding: bool = False) -> HttpResponse:
    competition = fetch_competition(request.user, competition_id)
    faults: dict[str, str] = {}
    if request.method == "POST":
        saved, faults = _save_scores(request, *to_organise(request, competition_id))
        if not faults:
            messages.success(request, f"{counted(saved, 'result')} saved.")
            return redirect(request.get_full_path())
    book, names, day = book_of(competition), names_in(competition), today(competition.club)
    chase, entrant = book.outstanding(day), request.GET.get("entrant", "")
    rows = [
        each
        for each in (chase if outstanding else book.fixtures)
        if not entrant or entrant in (each.home, each.away)
    ]
    begin = 0 if outstanding or entrant else _beginning(book, request.GET.get("from", ""))
    shown = page_of(request, rows[begin:], PAGE)
    return page(
        request,
        competition,
        "fixtures",
        422 if faults else 200,
        names=names,
        book=book,
        page=shown,
        begin=begin,
        rounds=[(title, [*games]) for title, games in groupby(shown, lambda each: _round_title(book, each))],
        today=day,
        chase=chase,
        outstanding=outstanding,
        entrant=entrant if entrant in names else "",
        entrants=by_name(names),
        clashes=known_clashes(book) if organises(request.user, competition.club) else {},
        faults=faults,
    )


def _beginning(book: Book, asked: str) -> int:
    """Unless asked otherwise, the list opens at the first round with something to play."""
    if re.fullmatch("[0-9]{1,5}", asked) and int(asked) < len(book.fixtures):
        return int(asked)
    rounds = [(each.stage, each.round) for each in book.fixtures]
    waiting = next((index for index, each in enumerate(book.fixtures) if book.to_play(each)), None)
    if waiting is None:
        return rounds.index(rounds[-1]) if len(rounds) > PAGE else 0
    return rounds.index(rounds[waiting])


def _round_title(book: Book, fixture: Fixture) -> str:
    division = book.competition.division_names[fixture.division]
    return f"{book.round_name(fixture)}, {division}" if division else book.round_name(fixture)


@transaction.atomic
def _save_scores(request: HttpRequest, competition: Competition, by: User) -> tuple[int, dict[str, str]]:
    """All of the scores typed into the list or, if any is at fault, none."""
    typed = {name[5:] for name, value in request.POST.items() if name[:5] in ("home-", "away-") and value}
    waiting, faults, field = [*book_of(competition).fixtures], {}, score_field("")
    waiting = [each for each in waiting if each.id in typed][:PAGE]
    for each in waiting:
        fixture = Fixture(id=each.id, competition=competition)
        try:
            home, away = (field.clean(request.POST.get(f"{side}-{each.id}")) for side in ("home", "away"))
            if home is None or away is None:
                raise Refused("Give both scores.")
            seen = forms.IntegerField().clean(request.POST.get(f"seen-{each.id}"))
            with spoken(competition):
                results.record(fixture, played(each.home, each.away, home, away), by, seen=seen)
        except forms.ValidationError as error:
            faults[each.id] = " ".join(error.messages)
        except Refused as refusal:
            faults[each.id] = str(refusal)
    faults |= dict.fromkeys(
        typed - {each.id for each in waiting}, "A fixture has been removed from the draw."
    )
    transaction.set_rollback(bool(faults))
    return len(waiting), faults


def printable(request: HttpRequest, competition_id: str) -> HttpResponse:
    competition = fetch_competition(request.user, competition_id)
    book = book_of(competition)
    return page(request, competition, "printable", book=book, page=page_of(request, book.fixtures, 400))


def score_sheet(request: HttpRequest, fixture_id: str) -> HttpResponse:
    fixture = fetch_fixture(request.user, fixture_id)
    competition, sport = fixture.competition, sport_of(fixture.competition.game)
    squads: dict[str, list[str]] = {fixture.home: [], fixture.away: []}
    if sport.squads and organises(request.user, competition.club):
        for player in sport.squads.players([fixture.home, fixture.away]):
            if not player.archived:
                squads[sport.squads.team_of(player)].append(player.name)
    return page(
        request, competition, "score_sheet", fixture=fixture, book=book_of(competition), squads=squads
    )


def fixture_page(request: HttpRequest, fixture_id: str) -> HttpResponse:
    fixture = fetch_fixture(request.user, fixture_id, Role.ORGANISER if request.method == "POST" else None)
    competition = fixture.competition
    book, changes = book_of(competition), [*fixture.changes.select_related("author").order_by("-at")[:50]]
    names = names_in(competition) | names_ever(competition, changes)
    form = ResultForm(posted(request), fixture, names)
    seen = request.POST.get("seen")
    if form.is_bound:  # If theirs is stale they are told so once, and may then send it again.
        form.data = {**request.POST.dict(), "seen": fixture.version}

    def change() -> None:
        by, given = signed_in(request.user), form.cleaned_data
        target = Fixture(id=fixture.id, competition=competition)
        if given["what"] == "follow":
            results.follow_match(target, by)
        else:
            results.record(
                target,
                form.result,
                by,
                given["reason"],
                fixture.version if seen == str(fixture.version) else 0,
            )

    context: dict[str, Any] = {"fixture": fixture, "book": book, "names": names, "changes": changes}
    return change_page(
        request,
        competition,
        form,
        change,
        done="The result is saved.",
        preview=fixture.started,
        template="fixture",
        today=today(competition.club),
        clashes=known_clashes(book) if organises(request.user, competition.club) else {},
        **context,
    )


@require_POST
def start(request: HttpRequest, fixture_id: str) -> HttpResponse:
    fixture, by = fetch_fixture(request.user, fixture_id, Role.ORGANISER), signed_in(request.user)
    try:
        with spoken(fixture.competition):
            return redirect(results.start(fixture, by, "share" in request.POST))
    except results.ShowsSheets as question:
        return page(request, fixture.competition, "share", fixture=fixture, question=str(question))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(fixture)


def booking(request: HttpRequest, fixture_id: str) -> HttpResponse:
    fixture, by = fetch_fixture(request.user, fixture_id, Role.ORGANISER), signed_in(request.user)
    columns = ("day", "time", "court", "referee")
    form = BookingForm(posted(request), initial={name: getattr(fixture, name) for name in columns})
    target = Fixture(id=fixture.id, competition=fixture.competition)

    def change() -> None:
        given = form.cleaned_data
        if "remove" in request.POST:
            draws.remove_fixture(target, by)
        else:
            draws.reschedule(
                target, given["day"], given["time"], given["court"], given["referee"], by, given["reason"]
            )

    removing = "remove" in request.POST
    return change_page(
        request,
        fixture.competition,
        form,
        change,
        done="The fixture is removed." if removing else "The fixture is saved.",
        then=url("leagues:fixtures", fixture.competition_id) if removing else fixture,
        preview=False,
        template="booking",
        fixture=fixture,
    )


def ruling(request: HttpRequest, fixture_id: str) -> HttpResponse:
    fixture, by = fetch_fixture(request.user, fixture_id, Role.ORGANISER), signed_in(request.user)
    form, target = RulingForm(posted(request)), Fixture(id=fixture.id, competition=fixture.competition)
    return change_page(
        request,
        fixture.competition,
        form,
        lambda: results.rule(
            target, form.cleaned_data["ruling"] == "replay", by, form.cleaned_data["reason"]
        ),
        done="The ruling is made.",
        template="ruling",
        fixture=fixture,
        tie=book_of(fixture.competition).tie(fixture),
    )
