"""The one table here that names both games."""

from stormcourt.forecasts.battles.subject import BATTLES
from stormcourt.forecasts.combat.subject import COMBAT

SUBJECTS = {"battles": BATTLES, "combat": COMBAT}
