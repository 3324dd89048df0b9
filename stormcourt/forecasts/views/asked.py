"""What the odds pages share."""

from fractions import Fraction
from typing import TypeVar

from django import forms
from django.http import HttpRequest

from stormcourt.pages.charts import Bar

F = TypeVar("F", bound=forms.Form)


def asked(request: HttpRequest, form: type[F]) -> F:
    """Bound to the query, with an example in place of whatever it leaves out."""
    return form({name: request.GET.get(name, field.initial) for name, field in form.base_fields.items()})


def chance_bar(label: str, chance: Fraction | float, tone: str = "") -> Bar:
    text = "<0.01%" if 0 < chance < 0.00005 else f"{float(chance):.2%}"
    return Bar(label, float(chance), text, tone)
