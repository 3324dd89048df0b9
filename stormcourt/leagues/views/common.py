"""What the league pages share: fetching, and the preview-then-confirm form."""

from collections.abc import Callable, Sequence
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rulebook.words import Refused
from stormcourt.clubs.access import organises, signed_in
from stormcourt.clubs.models import Role, User
from stormcourt.leagues.effects import attempt, spoken
from stormcourt.leagues.models import Competition, Fixture
from stormcourt.leagues.queries import fetch_competition
from stormcourt.leagues.sport import names_in, sport_of


def to_organise(request: HttpRequest, competition_id: str) -> tuple[Competition, User]:
    return fetch_competition(request.user, competition_id, Role.ORGANISER), signed_in(request.user)


def page(
    request: HttpRequest, competition: Competition, template: str, status: int = 200, **context: Any
) -> HttpResponse:
    organiser = organises(request.user, competition.club)
    shared = {
        "competition": competition,
        "sport": sport_of(competition.game),
        "names": context["names"] if "names" in context else names_in(competition),
        "organiser": organiser,
        "editable": organiser and not competition.closed,
        "club": competition.club,
    }
    return render(request, f"leagues/{template}.html", shared | context, status=status)


def change_page(
    request: HttpRequest,
    competition: Competition,
    form: BaseForm,
    change: Callable[[], object],
    *,
    done: str,
    then: str | Fixture | Callable[[], str] | None = None,
    preview: bool = True,
    also: Sequence[BaseForm] = (),
    template: str = "change",
    **context: Any,
) -> HttpResponse:
    """Shows a form, then its effect, and makes the change once that is confirmed."""
    effect = refusal = None
    if all([each.is_valid() for each in (form, *also)]):  # noqa: C419 (every form must be checked)
        try:
            if preview:
                asked = repr(
                    [field.value() or "" for each in (form, *also) for field in each if field.name != "file"]
                )
                effect = attempt(competition, change, asked, request.POST.get("confirm"))
            else:
                with spoken(competition):
                    change()
        except Refused as error:
            refusal = error
            form.add_error(None, str(error))
        else:
            if effect is None or effect.done:
                messages.success(request, done)
                return redirect(then() if callable(then) else then or competition)
        competition = fetch_competition(request.user, competition.id)  # As it is after the rollback.
    status = 422 if any(each.errors for each in (form, *also)) else 200
    shown = {
        "form": form,
        "effect": effect,
        "refusal": refusal,
        "preview": preview,
        "intro": "",
        "verb": "Save",
    }
    return page(request, competition, template, status, **shown | context)
