"""What the commands that answer a question share: JSON for a script, and a table of odds for a person."""

import json
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for a script.")


def print_json(answer: Any) -> None:
    click.echo(json.dumps(answer))


def print_odds(odds: Mapping[str, Fraction]) -> None:
    width = max(map(len, odds)) + 2
    for label, chance in odds.items():
        click.echo(f"  {label:<{width}}{float(chance):>7.2%}  {chance}")
