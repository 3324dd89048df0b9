"""A match as its players and spectators see it: the page, its controls, and making a move."""

import json
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from markupsafe import Markup

from rulebook.dice import NeedsRoll, RecordedDice
from rulebook.faces import read_faces
from rulebook.house import departures
from rulebook.words import Refused
from stormcourt.clubs.access import organises
from stormcourt.clubs.sheets import Stale
from stormcourt.matches import play
from stormcourt.matches.actors import Actor, visit_match
from stormcourt.matches.board import draw_board
from stormcourt.matches.commentary import commentary, headline
from stormcourt.matches.game import Desk, games
from stormcourt.matches.models import Match
from stormcourt.matches.timeline import position_of
from stormcourt.pages.errors import error_page
from stormcourt.pages.jinja import render_part

#: Fields of the dice prompt. All others belong to the move, and the prompt sends them again.
PROMPT_FIELDS = ("csrfmiddlewaretoken", "expected_seq", "faces", "wanted_dice", "roll", "roll_rest", "auto")


class Prompt(NamedTuple):
    """A move that is waiting for a roll from the table."""

    roll: NeedsRoll
    faces: tuple[int, ...]
    fields: list[tuple[str, str]]
    typed: str


def draw_controls(request: HttpRequest, match: Match, actor: Actor, prompt: Prompt | None = None) -> Markup:
    """Empty for a spectator."""
    game, position = games()[match.game], position_of(match)
    who = actor.who(match, position.state)
    if not who.referee and not who.seats:
        return Markup()
    desk = Desk(game, match, position.state, who, position.seq, get_token(request))
    sensible = game.rules.policy(position.state)
    return render_part(
        "matches/controls.html",
        desk=desk,
        prompt=prompt,
        controls=None if prompt else game.controls(desk),
        spans=play.spans_of(game) if sensible is not None and desk.may(sensible) else {},
        may_undo=play.may_undo(position, actor),
        organiser=organises(request.user, match.club),
        may_rematch=game.may_rematch(position.setup),
    )


def _page(
    request: HttpRequest,
    match: Match,
    actor: Actor,
    prompt: Prompt | None = None,
    notice: str = "",
    status: int = 200,
) -> HttpResponse:
    game, position = games()[match.game], position_of(match)
    controls = draw_controls(request, match, actor, prompt)
    context = {"match": match, "board": draw_board(match, position), "controls": controls, "notice": notice}
    if request.htmx:  # type: ignore[attr-defined]
        return HttpResponse(render_part("matches/reply.html", **context), status=status)
    context |= {
        "game": game,
        "actor": actor,
        "can_play_itself": actor.referee and game.rules.policy(position.state) is not None,
        "house": departures(game.house_of(position.setup)),
        "organiser": organises(request.user, match.club),
    }
    return render(request, "matches/match.html", context, status=status)


@require_safe
@never_cache
def match_page(request: HttpRequest, match_id: str) -> HttpResponse:
    match, actor = visit_match(request, match_id)
    return _page(request, match, actor)


@require_POST
def move(request: HttpRequest, match_id: str) -> HttpResponse:
    match, actor = visit_match(request, match_id)
    if request.POST.get("acting_as", actor.key) != actor.key:
        # A tap that was kept on a phone is sent only for the person who made it.
        return error_page(401, "Signed out", "Sign in again as the person who made this move.")
    prompt, notice, status = None, "", 200
    try:
        prompt, notice = _make_move(match, actor, request.POST)
        status = 422 if notice else 200
    except Stale as stale:
        notice, status = f"{stale} {_entered_meanwhile(match)}", 409
    except Refused as refusal:
        notice, status = str(refusal), 422
    except PermissionDenied as denial:
        if not request.user.is_authenticated and not actor.referee:
            raise
        notice, status = str(denial), 403
    if not (request.htmx or prompt or notice):  # type: ignore[attr-defined]
        return redirect(match)
    return _page(request, match, actor, prompt, notice, status)


def _entered_meanwhile(match: Match) -> str:
    latest = headline(commentary(games()[match.game], position_of(match), match.names))
    return f"The latest entry: {latest.line.text}" if latest else ""


def _make_move(match: Match, actor: Actor, form: QueryDict) -> tuple[Prompt | None, str]:
    """With table dice, runs the move as far as the faces go, and then asks for the next roll."""
    try:
        seq, faces = int(form.get("expected_seq", "")), tuple(map(int, form.get("faces", "").split()))
        wanted = [int(number) for number in form.get("wanted_dice", "").split("d") if number]
        count, sides = wanted or (0, 0)
    except ValueError:
        raise Refused("That form is incomplete. Reload the page and try again.") from None
    roll_rest, fault = not match.table_dice or "roll_rest" in form, ""
    if count and not roll_rest:
        try:
            faces += read_faces(form.get("roll", ""), count, sides)
        except Refused as refusal:
            fault = str(refusal)
    try:
        _act(match, actor, seq, form, RecordedDice(faces, roll_rest=roll_rest))
    except NeedsRoll as roll:
        fields = [
            (name, value) for name, values in form.lists() for value in values if name not in PROMPT_FIELDS
        ]
        if "auto" in form:
            # The faces belong to this move, whatever becomes sensible later.
            game = games()[match.game]
            sensible = game.rules.policy(position_of(match).state)
            fields.append(("command", game.codec.command.dump_json(sensible).decode()))
        return Prompt(roll, faces, fields, form.get("roll", "") if fault else ""), fault
    return None, ""


def _act(match: Match, actor: Actor, seq: int, form: QueryDict, dice: RecordedDice) -> None:
    if "undo" in form:
        play.undo(match, actor, seq)
    elif span := form.get("auto"):
        play.autoplay(match, actor, seq, span, dice if span == play.ONE_MOVE else None, answered=True)
    else:
        play.play(match, actor, seq, _command_in(match, form), dice, form)


def _command_in(match: Match, form: QueryDict) -> dict[str, Any]:
    """The button's JSON, completed by any inputs that are named after the command's fields."""
    try:
        command = dict(json.loads(form.get("command", "")))
        fields = games()[match.game].codec.command_fields.get(command["type"], {})
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Refused("Choose a move first.") from None
    for name, several in fields.items():
        if given := [value.strip() for value in form.getlist(name) if value.strip()]:
            command[name] = given if several else given[-1]
    return command
