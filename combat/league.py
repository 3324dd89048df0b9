"""Gorean duels, as leagues see them."""

from django.db.models import Q

from combat.fights import start_duel
from combat.models import Warrior
from combat.tournament import Tournament
from stormcourt.leagues.sport import Sport

SPORT = Sport(
    key="combat",
    competition="tournament",
    entrant="warrior",
    person="warrior",
    usual_format="knockout",
    entrant_model=Warrior,
    house_model=Tournament,
    sheets_in=lambda meet: [meet.home, meet.away],
    start=lambda meet: start_duel(meet.home, meet.away, meet.house, meet.visibility, meet.by),
    headline=("duels_won", "damage_dealt", "hits", "unhorsings"),
    personal_fields=("home_stone", "squad"),
    contests=Q(trial=None),
)
