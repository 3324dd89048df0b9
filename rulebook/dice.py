"""Where faces come from: the operating system, a seed, or dice rolled at the table."""

import random
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from rulebook.words import Refused

Faces = tuple[int, ...]


class Dice(Protocol):
    def roll(self, count: int, sides: int, purpose: str) -> Faces:
        """`purpose` tells a person whose roll this is and what it is for; it may hold mentions."""


@dataclass(frozen=True, slots=True)
class Roll:
    purpose: str
    sides: int
    faces: Faces
    typed: bool = False


class NeedsRoll(Exception):
    """Scripted dice ran out. Ask for this roll, then decide again from the same state."""

    def __init__(self, count: int, sides: int, purpose: str) -> None:
        super().__init__(f"{purpose}: roll {count}d{sides}")
        self.count, self.sides, self.purpose = count, sides, purpose


class RecordedDice:
    """Uses the given faces in order and keeps every roll.

    When the faces run out it raises `NeedsRoll`, or with `roll_rest` asks the operating system.
    """

    def __init__(self, faces: Iterable[int] = (), *, roll_rest: bool = False) -> None:
        self.unused = tuple(faces)
        self.roll_rest = roll_rest
        self.rolls: list[Roll] = []

    def roll(self, count: int, sides: int, purpose: str) -> Faces:
        faces, self.unused = self.unused[:count], self.unused[count:]
        typed = bool(faces)
        for face in faces:
            if not 1 <= face <= sides:
                raise Refused(f"A d{sides} cannot show {face}.")
        if not typed and self.roll_rest:
            faces = tuple(secrets.randbelow(sides) + 1 for _ in range(count))
        elif not typed:
            raise NeedsRoll(count, sides, purpose)
        elif len(faces) < count:
            raise Refused(f"This roll is {count}d{sides}, so it needs {count} faces, not {len(faces)}.")
        self.rolls.append(Roll(purpose, sides, faces, typed))
        return faces


class SeededDice:
    """Repeatable dice for simulations and property tests. Real matches never use them."""

    def __init__(self, seed: int | str) -> None:
        self._random = random.Random(seed).random

    def roll(self, count: int, sides: int, purpose: str) -> Faces:
        if count == 1:
            return (int(self._random() * sides) + 1,)
        return tuple([int(self._random() * sides) + 1 for _ in range(count)])
