"""Names cut down to fit on the drawn court, where text cannot wrap."""

from collections.abc import Sequence
from functools import lru_cache
from unicodedata import combining, east_asian_width

#: Widths in ems, a little above those of the court's typeface.
_WIDTHS = {
    **dict.fromkeys("Iijl.,'’ !|", 0.32),
    **dict.fromkeys("frt-", 0.42),
    **dict.fromkeys("MWmw…@%", 0.95),
}


@lru_cache(maxsize=1024)
def _letter_width(letter: str) -> float:
    if combining(letter):
        return 0
    if east_asian_width(letter) in "WF":
        return 1.25
    return _WIDTHS.get(letter, (0.72 if letter.isupper() else 0.6) + (0 if letter < "ɐ" else 0.25))


def width(text: str) -> float:
    return sum(map(_letter_width, text))


def initials(name: str) -> str:
    words = name.split() or ["?"]
    both = words[0][0].upper() + (words[-1][0].upper() if len(words) > 1 else words[0][1:2])
    return both if width(both) < 1.8 else both[0]


def label(name: str, room: float) -> str:
    """The fullest form of the name that fits in `room` ems."""
    first, *rest = name.split() or [name]
    forms: Sequence[str] = (name, f"{first} {rest[-1][0]}.", first) if rest and len(first) > 2 else (name,)
    for form in forms:
        if width(form) <= room:
            return form
    kept = forms[-1]
    while len(kept) > 1 and width(f"{kept}…") > room:
        kept = kept[:-1]
    return f"{kept.rstrip()}…"
