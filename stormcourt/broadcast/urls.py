from django.urls import path

from stormcourt.broadcast.views import record, replay, screens

app_name = "broadcast"
urlpatterns = [
    path("matches/<slug:match_id>/replay", replay.replay, name="replay"),
    path("matches/<slug:match_id>/report", record.report, name="report"),
    path("matches/<slug:match_id>/log", record.log, name="log"),
    path("matches/<slug:match_id>/transcript.txt", record.transcript, {"kind": "txt"}, name="text"),
    path("matches/<slug:match_id>/transcript.md", record.transcript, {"kind": "md"}, name="markdown"),
    path("matches/<slug:match_id>/share", screens.share, name="share"),
    path("matches/<slug:match_id>/qr.svg", screens.qr, name="qr"),
    path("matches/<slug:match_id>/screen", screens.big_screen, name="screen"),
    path("matches/<slug:match_id>/overlay", screens.framed, {"view": "overlay"}, name="overlay"),
    path("matches/<slug:match_id>/embed", screens.framed, {"view": "embed"}, name="embed"),
]
