"""Ratings in a form, typed as people type them."""

from typing import Any

from django import forms

from rulebook.herowars.ratings import read_rating
from stormcourt.pages.refusals import as_invalid


class RatingField(forms.Field):
    widget = forms.TextInput(attrs={"autocapitalize": "none", "autocomplete": "off", "maxlength": 20})

    def to_python(self, value: Any) -> int | None:
        with as_invalid():
            return None if value is None or not str(value).strip() else read_rating(str(value))
