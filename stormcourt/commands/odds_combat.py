"""`stormcourt odds checks` and `stormcourt odds duel`. Neither loads Django."""

import json

import click

from rulebook.gorean import odds

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, for a script.")


@click.command()
@click.argument("dice")
@as_json
def checks(dice: str, as_json: bool) -> None:
    """The exact odds of each Gorean roll on DICE, such as 2d23."""
    chances = odds.check_odds(odds.read_dice(dice))
    if as_json:
        click.echo(json.dumps({name: f"{it.numerator}/{it.denominator}" for name, it in chances.items()}))
        return
    for name, chance in chances.items():
        click.echo(f"{odds.CHECK_LABELS[name]:<38}{float(chance):>7.2%}  {chance}")


@click.command()
@click.argument("first")
@click.argument("second")
@click.option("--hp", default=20, show_default=True, help="The hit points of each fighter.")
@click.option("--flat", is_flag=True, help="The house rule of 1 point for each hitting die.")
@as_json
def duel(first: str, second: str, hp: int, flat: bool, as_json: bool) -> None:
    """The exact odds of a Gorean duel between two pairs of dice. FIRST strikes first."""
    sides = odds.read_dice(first), odds.read_dice(second)
    chance = odds.duel(*sides, hp, flat)
    if as_json:
        click.echo(json.dumps({"first": chance, "second": 1 - chance}))
        return
    click.echo(f"2d{sides[0]}, striking first, wins {chance:.4%}")
    click.echo(f"2d{sides[1]}, striking second, wins {1 - chance:.4%}")
