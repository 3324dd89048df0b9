"""What every form and form view shares."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

from django.forms import BaseForm, BoundField
from django.forms.utils import flatatt
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.choices import BaseChoiceIterator
from markupsafe import Markup


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to: an empty POST still counts as sent."""
    return request.POST if request.method == "POST" else None


def render_form(request: HttpRequest, template: str, form: BaseForm, **context: Any) -> HttpResponse:
    """A form with errors answers 422, and keeps what was typed."""
    return render(request, template, {"form": form, **context}, status=422 if form.errors else 200)


class Pairs(BaseChoiceIterator):
    """A field's choices, taken as they are. Django would inspect each of a list's hundreds, twice."""

    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        self.pairs = pairs

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter(self.pairs)


def draw_options(choices: Iterable[tuple[Any, Any]], *chosen: str) -> Markup:
    return Markup(
        "".join(
            f'<option value="{escape(value)}"{" selected" * (value in chosen)}>{escape(label)}</option>'
            for value, label in ((str(value), str(label)) for value, label in choices)
        )
    )


def draw_select(bound: BoundField) -> Markup:
    """Django renders two templates for each option, which is slow for a club with hundreds of sheets."""
    widget, chosen = bound.field.widget, bound.field.widget.format_value(bound.value()) or [""]
    choices = [*widget.choices]
    if any(isinstance(label, list | tuple) for _, label in choices):
        return Markup(bound)
    attributes = bound.build_widget_attrs({**widget.attrs, "name": bound.html_name, "id": bound.auto_id})
    return Markup(f"<select{flatatt(attributes)}>{draw_options(choices, *chosen)}</select>")
