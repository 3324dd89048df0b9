"""Imports, exports and calendars."""

from collections.abc import Callable, Mapping
from functools import partial
from threading import Lock

from cachetools import LRUCache, cached
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from stormcourt.clubs.access import fetch_club
from stormcourt.leagues import exports
from stormcourt.leagues.book import book_of
from stormcourt.leagues.forms.files import ImportForm
from stormcourt.leagues.importing.report import Report
from stormcourt.leagues.importing.results import import_results
from stormcourt.leagues.importing.rosters import import_roster
from stormcourt.leagues.queries import fetch_competition
from stormcourt.leagues.scope import Scope
from stormcourt.leagues.sport import names_in, sport_of
from stormcourt.leagues.statistics import club_scope, competition_scope
from stormcourt.leagues.views.common import change_page, to_organise
from stormcourt.pages.forms import posted
from stormcourt.pages.links import full_url
from stormcourt.spreadsheets.results import read_results
from stormcourt.spreadsheets.rosters import read_roster
from stormcourt.spreadsheets.writers import Export, to_csv, to_xlsx

_FROM_THE_BOOK = {"table": exports.table, "fixtures": exports.fixtures, "results": exports.results}
Writer = Callable[[Export], bytes]
_FORMATS: dict[str, tuple[Writer, str]] = {
    "csv": (to_csv, "text/csv; charset=utf-8"),
    "xlsx": (to_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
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


def _download(name: str, what: str, extension: str, write: Callable[[Writer], bytes]) -> HttpResponse:
    if extension not in _FORMATS:
        raise Http404
    writer, content_type = _FORMATS[extension]
    response = HttpResponse(write(writer), content_type)
    filename = f"{slugify(f'{name} {what}', allow_unicode=True)}.{extension}"
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response


@cached(
    LRUCache(20_000_000, getsizeof=len),
    key=lambda scope, names, writer: (scope.match_stamp, writer, "\0".join([*names, *names.values()])),
    lock=Lock(),
)
def _statistics_file(scope: Scope, names: Mapping[str, str], writer: Writer) -> bytes:
    return writer(exports.statistics(scope, names))


def _statistics(scope: Scope, extension: str) -> HttpResponse:
    write = partial(_statistics_file, scope, scope.all_names())
    return _download((scope.competition or scope.club).name, "statistics", extension, write)


def export(request: HttpRequest, competition_id: str, what: str, extension: str) -> HttpResponse:
    competition = fetch_competition(request.user, competition_id)
    if what == "statistics":
        return _statistics(competition_scope(request.user, competition), extension)
    if what not in _FROM_THE_BOOK:
        raise Http404
    rows = _FROM_THE_BOOK[what](book_of(competition), names_in(competition))
    return _download(competition.name, what, extension, lambda writer: writer(rows))


def export_club(request: HttpRequest, club_id: str, game: str, extension: str) -> HttpResponse:
    return _statistics(club_scope(request.user, fetch_club(request.user, club_id), sport_of(game)), extension)


def calendar_feed(request: HttpRequest, competition_id: str, key: str = "") -> HttpResponse:
    from stormcourt.leagues.calendars import calendar

    competition = fetch_competition(request.user, competition_id)
    names = names_in(competition)
    if key and key not in names:
        raise Http404
    feed = calendar(competition, names, full_url(request, "/").rstrip("/"), key)
    return HttpResponse(feed, "text/calendar; charset=utf-8")
