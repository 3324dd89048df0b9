from django.urls import path

from stormcourt.leagues.views import draws, entrants, files, fixtures, manage, people, reading, records

CLUB, LEAGUE, FIXTURE = "clubs/<slug:club_id>", "leagues/<slug:competition_id>", "fixtures/<slug:fixture_id>"

app_name = "leagues"
urlpatterns = [
    path(LEAGUE, reading.table, name="table"),
    path(f"{LEAGUE}/fixtures", fixtures.fixtures, name="fixtures"),
    path(f"{LEAGUE}/outstanding", fixtures.fixtures, {"outstanding": True}, name="outstanding"),
    path(f"{LEAGUE}/print", fixtures.printable, name="print"),
    path(f"{LEAGUE}/grid", reading.grid, name="grid"),
    path(f"{LEAGUE}/history", reading.history, name="history"),
    path(f"{LEAGUE}/statistics", records.competition_leaders, name="statistics"),
    path(f"{LEAGUE}/records/<slug:key>", records.competition_record, name="league-record"),
    path(f"{LEAGUE}/calendar.ics", files.calendar_feed, name="calendar"),
    path(f"{LEAGUE}/calendar/<slug:key>.ics", files.calendar_feed, name="entrant-calendar"),
    path(f"{LEAGUE}/export/<slug:what>.<slug:extension>", files.export, name="export"),
    path(f"{LEAGUE}/import/results", files.import_file, name="import"),
    path(f"{LEAGUE}/import/roster", files.import_file, {"roster": True}, name="import-roster"),
    path(f"{LEAGUE}/manage", manage.manage, name="manage"),
    path(f"{LEAGUE}/settings", manage.settings, name="settings"),
    path(f"{LEAGUE}/close", manage.close, name="close"),
    path(f"{LEAGUE}/reopen", manage.reopen, name="reopen"),
    path(f"{LEAGUE}/delete", manage.delete, name="delete"),
    path(f"{LEAGUE}/next", manage.following, name="next"),
    path(f"{LEAGUE}/enter", entrants.add, name="enter"),
    path(f"{LEAGUE}/entrants/<slug:key>", entrants.entrant, name="entrant"),
    path(f"{LEAGUE}/draw", draws.draw, name="draw"),
    path(f"{LEAGUE}/bracket/<int:division>", draws.seed, name="seed"),
    path(f"{LEAGUE}/add-fixture", draws.add_fixture, name="add-fixture"),
    path(f"{LEAGUE}/postpone", draws.postpone, name="postpone"),
    path(FIXTURE, fixtures.fixture_page, name="fixture"),
    path(f"{FIXTURE}/start", fixtures.start, name="start"),
    path(f"{FIXTURE}/booking", fixtures.booking, name="booking"),
    path(f"{FIXTURE}/ruling", fixtures.ruling, name="ruling"),
    path(f"{FIXTURE}/sheet", fixtures.score_sheet, name="score-sheet"),
    path(f"{CLUB}/leagues", reading.club_leagues, name="list"),
    path(f"{CLUB}/leagues/<slug:game>/new", manage.new, name="new"),
    path(f"{CLUB}/statistics/<slug:game>", records.club_leaders, name="club-statistics"),
    path(f"{CLUB}/statistics/<slug:game>.<slug:extension>", files.export_club, name="club-export"),
    path("records/<slug:game>/<slug:key>", records.record, name="record"),
    path("records/<slug:game>/<slug:key>/transfer", people.transfer, name="transfer"),
    path("records/<slug:game>/<slug:key>/anonymise", people.anonymise, name="anonymise"),
]
