from django.urls import path

from stormcourt.keeping import views

app_name = "keeping"

urlpatterns = [
    path("import-club", views.import_page, name="import"),
    path("clubs/<slug:club_id>/export", views.export, name="export"),
]
