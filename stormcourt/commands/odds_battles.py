"""`stormcourt odds contest` and `stormcourt odds augment`."""

import json
from collections.abc import Mapping
from fractions import Fraction

import click

from rulebook.herowars.augments import augment_odds, best_size, check_size, expected_gain, resistance
from rulebook.herowars.contests import contest_odds
from rulebook.herowars.ratings import read_rating, show_rating

# So that a negative number is refused as a bad value, not as an unknown option.
_SIGNED = {"ignore_unknown_options": True}
_json = click.option("--json", "as_json", is_flag=True, help="Print exact fractions as JSON.")


@click.command(context_settings=_SIGNED)
@click.argument("a")
@click.argument("b")
@_json
def contest(a: str, b: str, as_json: bool) -> None:
    """Exact odds for rating A against rating B in a simple contest (17, 5w, 8w2)."""
    first, second = read_rating(a), read_rating(b)
    odds = contest_odds(first, second)
    if as_json:
        click.echo(json.dumps({outcome: str(chance) for outcome, chance in odds.items()}))
        return
    click.echo(f"{show_rating(first)} against {show_rating(second)}")
    _table({outcome.replace("_", " ").capitalize(): chance for outcome, chance in odds.items()})


@click.command(context_settings=_SIGNED)
@click.argument("rating")
@click.argument("bonus", type=int)
@_json
def augment(rating: str, bonus: int, as_json: bool) -> None:
    """Exact odds for an ability of RATING that augments for BONUS."""
    rated = read_rating(rating)
    check_size(bonus)
    odds = augment_odds(rated, bonus)
    if as_json:
        click.echo(json.dumps({effect: str(chance) for effect, chance in odds.items()}))
        return
    click.echo(f"{show_rating(rated)} augments for +{bonus}, against {show_rating(resistance(bonus))}")
    _table({f"{effect:+}" if effect else "Nothing": chance for effect, chance in odds.items()})
    best = best_size(rated)
    advice = f"The best size is +{best}." if best else "Every size loses on average."
    click.echo(f"Expected gain {expected_gain(rated, bonus):+.2f}. {advice}")


def _table(odds: Mapping[str, Fraction]) -> None:
    for label, chance in odds.items():
        click.echo(f"  {label:<18}{float(chance):>7.2%}  {chance}")
