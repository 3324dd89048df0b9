"""A file, or pasted cells."""

import base64
from typing import Any

from django import forms

from rulebook.words import Refused
from stormcourt.spreadsheets.columns import NoHeadings
from stormcourt.spreadsheets.dates import AmbiguousDates, Order
from stormcourt.spreadsheets.limits import MAX_BYTES
from stormcourt.spreadsheets.results import Results, read_results
from stormcourt.spreadsheets.rosters import Roster, read_roster


class ImportForm(forms.Form):
    file = forms.FileField(
        label="A spreadsheet",
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods", "data-submit": True}),
        help_text=f"xlsx, xls, ods or CSV, up to {MAX_BYTES // 1_000_000} MB.",
    )
    pasted = forms.CharField(
        label="Or paste cells, with their headings",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 5}),
    )
    order = forms.ChoiceField(
        label="How dates like 03/04/2026 are written",
        required=False,
        choices=[
            ("", "Ask me if it is unclear"),
            ("day-first", "Day first: 3 April"),
            ("month-first", "Month first: March 4"),
        ],
    )
    #: The file from the last try, which a browser will not send again by itself.
    held = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, files: Any, *, teams: bool, only_roster: bool) -> None:
        super().__init__(data, files)
        self.teams, self.only_roster = teams, only_roster

    def clean(self) -> None:
        """The file is read here, before anything is locked, so that a slow one holds up nobody else."""
        if self.errors:
            return
        if not (source := self._source()):
            self.add_error("file", "Choose a file, or paste some cells.")
            return
        try:
            self.found = self._read(source, self.cleaned_data["order"] or None)
        except AmbiguousDates as question:
            self.add_error("order", str(question))
        except Refused as refusal:
            self.add_error(None, str(refusal))

    def _read(self, source: bytes | str, order: Order | None) -> Results | Roster:
        if self.only_roster:
            return read_roster(source, order, teams=self.teams)
        try:
            return read_results(source, order)
        except NoHeadings as no_results:
            try:
                return read_roster(source, order, teams=self.teams)
            except NoHeadings as no_roster:
                raise Refused(f"{no_results} {no_roster.wanted}") from None

    def _source(self) -> bytes | str:
        given = self.cleaned_data
        data: Any = self.data.copy()  # type: ignore[attr-defined]
        self.data = data
        if given["file"]:
            content: bytes = given["file"].read(MAX_BYTES + 1)
            data["pasted"] = ""
            data["held"] = "" if content[MAX_BYTES:] else base64.urlsafe_b64encode(content).decode()
            return content
        if given["pasted"].strip():
            data["held"] = ""
            return str(given["pasted"])
        try:
            return base64.urlsafe_b64decode(given["held"])
        except ValueError:
            return b""
