"""The odds page for any two pairs of caste dice. Anyone may use it."""

from functools import lru_cache
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from rulebook.gorean import odds
from rulebook.gorean.checks import COMMON_SIDES, HIT_POINTS, WARRIOR_SIDES
from stormcourt.forecasts.views.asked import asked, chance_bar
from stormcourt.pages.charts import LineChart, line_chart
from stormcourt.pages.forms import render_form
from stormcourt.pages.refusals import as_invalid

CHARTED_HIT_POINTS = (1, 2, 3, 5, 10, 20, 30)

duel = lru_cache(maxsize=4096)(odds.duel)


class DiceField(forms.CharField):
    def to_python(self, value: Any) -> Any:
        text = super().to_python(value)
        with as_invalid():
            return text and odds.read_dice(text)


class DuelForm(forms.Form):
    first = DiceField(
        label="Your dice",
        initial="2d24",
        help_text=f"A Warrior rolls 2d{WARRIOR_SIDES}, most others 2d{COMMON_SIDES}.",
    )
    second = DiceField(label="Against", initial="2d23")
    hp = forms.IntegerField(
        label="Hit points each", initial=HIT_POINTS, min_value=1, max_value=odds.MOST_HIT_POINTS
    )
    flat = forms.BooleanField(label="1 point for each hitting die", required=False)


def _both_ways(first: int, second: int, hit_points: int, flat: bool) -> tuple[float, float]:
    """The first pair's chance when it strikes first, and when it strikes second."""
    return duel(first, second, hit_points, flat), max(1 - duel(second, first, hit_points, flat), 0.0)


def _by_hit_points(first: int, second: int, flat: bool) -> LineChart:
    chances = {each: _both_ways(first, second, each, flat) for each in CHARTED_HIT_POINTS}
    series = [
        (name, [(each, both[turn]) for each, both in chances.items()])
        for turn, name in enumerate(("Striking first", "Striking second"))
    ]
    return line_chart(series, {each: str(each) for each in (1, 10, 20, 30)}, {0: "0%", 0.5: "50%", 1: "100%"})


def caste_dice(request: HttpRequest) -> HttpResponse:
    form, found = asked(request, DuelForm), {}
    if form.is_valid():
        first, second, hit_points, flat = (form.cleaned_data[name] for name in form.fields)
        leading, following = _both_ways(first, second, hit_points, flat)
        mine, theirs = odds.check_odds(first), odds.check_odds(second)
        checks = {odds.CHECK_LABELS[it]: (mine[it], theirs[it]) for it in mine if it != "high_ground"}
        checks["Gets above the other's tarn"] = (
            odds.high_ground(first, second),
            odds.high_ground(second, first),
        )
        found = {
            "dice": (f"2d{first}", f"2d{second}"),
            "hit_points": hit_points,
            "chance": (leading + following) / 2,
            "bars": [chance_bar("Striking first", leading), chance_bar("Striking second", following)],
            "chart": _by_hit_points(first, second, flat),
            "ends": [_both_ways(first, second, CHARTED_HIT_POINTS[end], flat)[0] for end in (0, -1)],
            "checks": checks,
            "points": [odds.mean_points(each, flat) for each in (first, second)],
        }
    return render_form(request, "forecasts/caste_dice.html", form, **found)
