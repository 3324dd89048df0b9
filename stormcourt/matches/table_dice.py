"""Dice from the table: reading what was typed for a move, and working out what to ask for next."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from rulebook.dice import Dice, Faces, NeedsRoll, RecordedDice, Roll, SeededDice
from rulebook.faces import read_faces
from rulebook.words import Refused

LONGEST_PASTE = 20_000
#: Runs of a move with made-up dice. A roll that all of them make next is likely to be asked for.
GUESSES = 6

#: Runs a move on the given dice, and stores nothing.
Rehearsal = Callable[[Dice], object]

_BARE = re.compile(r"[0-9\s,;]+")
#: Dice named, and then a face rather than more dice. A bot may repeat the request before its answer.
_ROLLED = re.compile(r"(?:(?<![a-z])d\d+|-sided)\D+\d+(?![\dd]| \d+-sided)", re.IGNORECASE)


class Wanted(NamedTuple):
    count: int  # type: ignore[assignment]
    sides: int
    purpose: str


class Progress(NamedTuple):
    """How far some faces take a move."""

    made: Sequence[Roll]
    #: The next roll, and those likely to follow it. Empty once the move has all that it needs.
    wanted: Sequence[Wanted]


def with_typed(rehearse: Rehearsal, faces: Faces, text: str) -> tuple[Faces, int]:
    """`faces` with those in `text` added, and how many rolls that adds. All are taken, or none."""
    if len(text) > LONGEST_PASTE:
        raise Refused(f"That is more than {LONGEST_PASTE:,} characters.")
    dice = _TypedDice(faces, _entries(text))
    with suppress(NeedsRoll):
        rehearse(dice)
    if dice.entries:
        raise Refused(f"That is more than this move rolls. Left over: {' '.join(dice.entries)[:60]}")
    return tuple(face for roll in dice.rolls for face in roll.faces), dice.read


def progress(rehearse: Rehearsal, faces: Faces) -> Progress:
    guesses = [_GuessedDice(faces, seed) for seed in range(GUESSES)]
    for dice in guesses:
        rehearse(dice)
    agreed = takewhile(lambda rolls: len(set(rolls)) == 1, zip(*(it.wanted for it in guesses), strict=False))
    return Progress(guesses[0].rolls, [rolls[0] for rolls in agreed])


def _entries(text: str) -> list[str]:
    """Each bare face, and each bot's line. The chat between such lines is left out."""
    lines = [line for line in text.splitlines() if _ROLLED.search(line) or _faces_in(line)]
    if any(len(_ROLLED.findall(line)) > 1 for line in lines):
        raise Refused("That line holds more than one roll. Give each a line of its own.")
    if len(lines) < 2 and not _faces_in(text):
        # One bot's message, which may run over several lines.
        return [text]
    return [entry for line in lines for entry in _faces_in(line) or [line]]


def _faces_in(line: str) -> list[str]:
    return re.findall("[0-9]+", line) if _BARE.fullmatch(line) else []


class _TypedDice(RecordedDice):
    """Once the faces run out, each roll takes one bot's line, or as many bare faces as it has dice."""

    def __init__(self, faces: Faces, entries: list[str]) -> None:
        super().__init__(faces)
        self.entries, self.read = deque(entries), 0

    def roll(self, count: int, sides: int, purpose: str) -> Faces:
        if self.entries and not self.unused:
            taken = [self.entries.popleft()]
            while len(taken) < count and self.entries and (taken[0] + self.entries[0]).isdigit():
                taken.append(self.entries.popleft())
            try:
                self.unused = read_faces(" ".join(taken), count, sides)
            except Refused as refusal:
                raise Refused(f"{purpose}: {refusal}" if self.read else str(refusal)) from None
            self.read += 1
        return super().roll(count, sides, purpose)


class _GuessedDice(RecordedDice):
    """Once the faces run out, notes each roll and makes up its faces."""

    def __init__(self, faces: Faces, seed: int) -> None:
        super().__init__(faces)
        self.guess, self.wanted = SeededDice(seed), list[Wanted]()

    def roll(self, count: int, sides: int, purpose: str) -> Faces:
        if self.unused:
            return super().roll(count, sides, purpose)
        self.wanted.append(Wanted(count, sides, purpose))
        return self.guess.roll(count, sides, purpose)
