"""What other apps' pages may ask about forecasts."""

from stormcourt.forecasts.chances import has_chance
from stormcourt.forecasts.feeds import draw_chance

GLOBALS = {"has_chance": has_chance, "draw_chance": draw_chance}
