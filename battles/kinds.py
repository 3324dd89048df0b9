"""The two kinds of sheet."""

from battles import rosters
from battles.forms import PlayerForm, TeamForm
from battles.models import Player, Team
from stormcourt.clubs.kinds import SheetKind

TEAMS = SheetKind("team", Team, TeamForm, rosters.clone_team)
PLAYERS = SheetKind("player", Player, PlayerForm, rosters.clone_player, check_restore=rosters.check_return)
