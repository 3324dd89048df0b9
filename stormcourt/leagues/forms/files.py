"""A file, or pasted cells."""

import base64
from typing import Any

from django import forms

from stormcourt.spreadsheets.limits import MAX_BYTES


class ImportForm(forms.Form):
    file = forms.FileField(
        label="A CSV or xlsx file",
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
        help_text=f"Up to {MAX_BYTES // 1_000_000} MB.",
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

    def clean(self) -> None:
        given = self.cleaned_data
        if self.errors:
            return
        data: Any = self.data.copy()  # type: ignore[attr-defined]
        self.data = data
        self.source: bytes | str
        if given["file"]:
            self.source = content = given["file"].read(MAX_BYTES + 1)
            data["pasted"], data["held"] = (
                "",
                "" if content[MAX_BYTES:] else base64.urlsafe_b64encode(content).decode(),
            )
        elif given["pasted"].strip():
            self.source, data["held"] = given["pasted"], ""
        else:
            try:
                self.source = base64.urlsafe_b64decode(given["held"])
            except ValueError:
                self.source = b""
            if not self.source:
                self.add_error("file", "Choose a file, or paste some cells.")
