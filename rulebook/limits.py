"""Refuses text and numbers that are out of bounds, in the same words for every game."""

import re

from rulebook.words import Refused

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


def check_text(text: str, what: str, most: int, needed: bool = True) -> None:
    if needed and not text.strip():
        raise Refused(f"{what} is missing.")
    if len(text) > most:
        raise Refused(f"{what} may have at most {most} characters.")
    if _UNPRINTABLE.search(text):
        raise Refused(f"{what} holds a character that cannot be shown.")


def check_number(number: int, what: str, least: int, most: int) -> None:
    if not least <= number <= most:
        raise Refused(f"{what} must be from {least} to {most}.")
