"""Brothers Battles, as the site sees it."""

from battles import play
from battles.board import draw_court
from battles.commentary import narrate
from battles.controls import draw_controls
from rulebook.battles.house import House, check_house
from rulebook.battles.rules import RULES, Command, Event, Setup, State
from stormcourt.leagues.results import match_changed
from stormcourt.matches.codec import Codec
from stormcourt.matches.game import Game

GAME: Game[Setup, State, Command, Event] = Game(
    key="battles",
    title="Brothers Battles",
    noun="match",
    rules=RULES,
    codec=Codec(setup=Setup, command=Command, event=Event, house=House),
    house_of=lambda setup: setup.house,
    check_house=check_house,
    score_label=lambda state: "Points" if state.house.for_points else "Players left",
    board=draw_court,
    controls=draw_controls,
    narrate=narrate,
    seats=play.seats,
    tabs=[("Teams", "battles:teams")],
    start_page="battles:new-match",
    help_page="battles-rules",
    prepare=play.prepare,
    on_result=match_changed,
)
