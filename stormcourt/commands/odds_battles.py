"""`stormcourt odds contest` and `stormcourt odds augment`."""

import click

from rulebook.herowars.augments import augment_odds, best_size, check_size, expected_gain, resistance
from rulebook.herowars.contests import contest_odds
from rulebook.herowars.ratings import read_rating, show_rating
from stormcourt.commands.printing import json_option, print_json, print_odds

# So that a negative number is refused as a bad value, not as an unknown option.
_SIGNED = {"ignore_unknown_options": True}


@click.command(context_settings=_SIGNED)
@click.argument("a")
@click.argument("b")
@json_option
def contest(a: str, b: str, as_json: bool) -> None:
    """Exact odds for rating A against rating B in a simple contest (17, 5w, 8w2)."""
    first, second = read_rating(a), read_rating(b)
    odds = contest_odds(first, second)
    if as_json:
        print_json({outcome: str(chance) for outcome, chance in odds.items()})
        return
    click.echo(f"{show_rating(first)} against {show_rating(second)}")
    print_odds({outcome.replace("_", " ").capitalize(): chance for outcome, chance in odds.items()})


@click.command(context_settings=_SIGNED)
@click.argument("rating")
@click.argument("bonus", type=int)
@json_option
def augment(rating: str, bonus: int, as_json: bool) -> None:
    """Exact odds for an ability of RATING that augments for BONUS."""
    rated = read_rating(rating)
    check_size(bonus)
    odds = augment_odds(rated, bonus)
    if as_json:
        print_json({effect: str(chance) for effect, chance in odds.items()})
        return
    click.echo(f"{show_rating(rated)} augments for +{bonus}, against {show_rating(resistance(bonus))}")
    print_odds({f"{effect:+}" if effect else "Nothing": chance for effect, chance in odds.items()})
    best = best_size(rated)
    advice = f"The best size is +{best}." if best else "Every size loses on average."
    click.echo(f"Expected gain {expected_gain(rated, bonus):+.2f}. {advice}")
