"""Reads faces that were typed, or pasted from a chat room's dice bot."""

import re

from rulebook.dice import Faces
from rulebook.words import Refused

LONGEST_LINE = 500

_DICE = re.compile(r"(?<![0-9a-z])(\d{0,3})d(\d{1,3})(?![0-9a-z])|(?<!\d)(\d{1,3}) (\d{1,3})-sided di(?:c)?e")
_TOTAL = re.compile(r"=|total|result|sum")
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def read_faces(line: str, count: int, sides: int) -> Faces:
    """The faces of one roll. A bot's total is ignored; the dice that it names must be these."""
    if len(line) > LONGEST_LINE:
        raise Refused(f"That is longer than a roll can be ({LONGEST_LINE} characters).")
    text = re.sub(r"[*_`~]", "", line.lower())
    named = list(_DICE.finditer(text))
    if named:
        # A name can look like dice (R2 D2, d20fan), but it comes before the real ones.
        dice = named[-1]
        rolled = int(dice[1] or dice[3] or 1), int(dice[2] or dice[4])
        if rolled != (count, sides):
            raise Refused(f"That line rolls {rolled[0]}d{rolled[1]}, but this roll is {count}d{sides}.")
        text = text[dice.end() :].lstrip(" :=")
    numbers = _NUMBER.findall(_TOTAL.split(text)[0])
    if len(numbers) != count:
        faces = "1 face" if count == 1 else f"{count} faces"
        raise Refused(f"This roll is {count}d{sides}, so it needs {faces}, not {len(numbers)}.")
    for number in numbers:
        if not number.isdigit() or not 1 <= int(number) <= sides:
            raise Refused(f"A d{sides} cannot show {number}.")
    return tuple(map(int, numbers))
