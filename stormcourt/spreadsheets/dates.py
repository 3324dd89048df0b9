"""Dates and times as people type them. Day and month are never guessed."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Literal

from rulebook.words import Refused
from stormcourt.spreadsheets.columns import shown

#: "either" is for readers, such as a table, to which the order of day and month makes no difference.
Order = Literal["day-first", "month-first", "either"]

_IN_FIGURES = re.compile(r"(?<![\d:./-])(\d\d?)([-./ ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_SERIAL = re.compile(r"[2-7]\d{4}(\.\d+)?")
_CLOCK = re.compile(r"(\d\d?)(?:[:.h](\d\d)(?::\d\d)?)? ?(?:([ap])\.?m\.?)?", re.IGNORECASE)
_YEARS = range(1900, 2200)


class AmbiguousDates(Refused):
    """The dates could be day first or month first, and someone must say which."""


def order_of(cells: Iterable[tuple[int, str]]) -> Order | None:
    """What a column's own dates, given with their rows, prove about it. None if it makes no difference."""
    proof: dict[Order, str] = {}
    unsure = ""
    for row, text in cells:
        if found := _IN_FIGURES.search(_plain(text)):
            first, second = int(found[1]), int(found[3])
            if first > 12 >= second:
                proof.setdefault("day-first", f"row {row} has {shown(text)}")
            elif second > 12 >= first:
                proof.setdefault("month-first", f"row {row} has {shown(text)}")
            elif first != second and first <= 12:
                unsure = unsure or f"Row {row}: {shown(text)} could be day first or month first. Say which."
    if len(proof) == 2:
        raise Refused(f"The dates are written both ways: {' but '.join(proof.values())}. Use one order.")
    if unsure and not proof:
        raise AmbiguousDates(unsure)
    return next(iter(proof), None)


def read_date(text: str, order: Order | None) -> datetime:
    """Midnight stands for no time. The answer has a time zone only if the text gives one."""
    with suppress(ValueError, OverflowError, Warning):
        if (moment := _parsed(_plain(text), order)).year in _YEARS:
            return moment
    raise Refused(f"{shown(text)} is not a full date. Write it like {date(2026, 3, 21)}.")


def read_time(text: str) -> time:
    if found := _CLOCK.fullmatch(_plain(text)):
        hour, minute, half = int(found[1]), int(found[2] or 0), (found[3] or "").lower()
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    raise Refused(f"{shown(text)} is not a time. Write it like 14:30.")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:80])


def _parsed(text: str, order: Order | None) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if _SERIAL.fullmatch(text):
        return datetime(1899, 12, 30) + timedelta(minutes=round(float(text) * 24 * 60))
    if not (_IN_FIGURES.search(text) or re.search(r"[^\W\d]{3}|^\d{4}\D", text)):
        raise ValueError(text)

    from dateutil import parser

    figures = _IN_FIGURES.search(text)
    day_first = bool(figures and (order == "day-first" or (order == "either" and int(figures[1]) > 12)))
    with warnings.catch_warnings(action="error"):
        # The parser fills in what is missing, which shows as a difference between two tries.
        first, second = (
            parser.parse(text, dayfirst=day_first, default=default)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    if first != second or (figures and first.day != int(figures[1 if day_first else 3])):
        raise ValueError(text)
    return first
