"""Imports, exports and calendars."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from stormcourt.clubs.access import fetch, fetch_club
from stormcourt.leagues import exports
from stormcourt.leagues.book import book_of
from stormcourt.leagues.forms.files import ImportForm
from stormcourt.leagues.importing.report import Report
from stormcourt.leagues.importing.results import import_results
from stormcourt.leagues.importing.rosters import import_roster
from stormcourt.leagues.models import Competition
from stormcourt.leagues.sport import names_in, sport_of
from stormcourt.leagues.statistics import club_scope, competition_scope
from stormcourt.leagues.views.common import change_page, to_organise
from stormcourt.pages.forms import posted
from stormcourt.pages.links import full_url
from stormcourt.spreadsheets.results import read_results
from stormcourt.spreadsheets.rosters import read_roster
from stormcourt.spreadsheets.writers import Export, to_csv, to_xlsx

_FROM_THE_BOOK = {"table": exports.table, "fixtures": exports.fixtures, "results": exports.results}
_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def import_file(request: HttpRequest, competition_id: str, roster: bool = False) -> HttpResponse:
    competition, by = to_organise(request, competition_id)
    form = ImportForm(posted(request), request.FILES or None)
    teams = sport_of(competition.game).squads is not None

    def change() -> Report:
        order = form.cleaned_data["order"] or None
        if roster:
            return import_roster(competition, read_roster(form.source, order, teams=teams), by)
        return import_results(competition, read_results(form.source, order), by)

    return change_page(
        request, competition, form, change, done="The file is imported.", template="import", roster=roster
    )


def _download(name: str, export: Export, extension: str) -> HttpResponse:
    if extension not in _TYPES:
        raise Http404
    response = HttpResponse(to_csv(export) if extension == "csv" else to_xlsx(export), _TYPES[extension])
    filename = f"{slugify(f'{name} {export.title}', allow_unicode=True)}.{extension}"
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response


def export(request: HttpRequest, competition_id: str, what: str, extension: str) -> HttpResponse:
    competition = fetch(request.user, Competition, competition_id)
    if what == "statistics":
        return _download(
            competition.name, exports.statistics(competition_scope(request.user, competition)), extension
        )
    if what not in _FROM_THE_BOOK:
        raise Http404
    return _download(
        competition.name, _FROM_THE_BOOK[what](book_of(competition), names_in(competition)), extension
    )


def export_club(request: HttpRequest, club_id: str, game: str, extension: str) -> HttpResponse:
    club = fetch_club(request.user, club_id)
    return _download(club.name, exports.statistics(club_scope(request.user, club, sport_of(game))), extension)


def calendar_feed(request: HttpRequest, competition_id: str, key: str = "") -> HttpResponse:
    from stormcourt.leagues.calendars import calendar

    competition = fetch(request.user, Competition, competition_id)
    names = names_in(competition)
    if key and key not in names:
        raise Http404
    feed = calendar(competition, names, full_url(request, "/").rstrip("/"), key)
    return HttpResponse(feed, "text/calendar; charset=utf-8")
