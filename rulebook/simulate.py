"""Plays matches out by the real rules and each game's own policy."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import sqrt
from typing import Any, NamedTuple

from rulebook.dice import Dice, SeededDice
from rulebook.game import Rules, State

MOVE_LIMIT = 20_000


class Results(NamedTuple):
    matches: int = 0
    wins: tuple[int, int] = (0, 0)
    draws: int = 0
    unfinished: int = 0
    moves: int = 0
    #: How many matches ran to each length, in the game's own unit.
    lengths: Mapping[int, int] = {}
    #: The first side's scores less the second's, summed.
    lead: int = 0

    def length_at(self, share: float) -> int:
        """The length that this share of the matches did not exceed."""
        seen = 0
        for length in sorted(self.lengths):
            seen += self.lengths[length]
            if seen >= share * self.matches:
                return length
        return 0


def play_out(rules: Rules[Any, State, Any, Any], state: State, dice: Dice) -> tuple[State, int]:
    """The last state and the number of moves, once the policy has nothing more to do."""
    policy, decide = rules.policy, rules.decide
    for moves in range(MOVE_LIMIT):
        command = policy(state)
        if command is None:
            return state, moves
        state = decide(state, command, dice).state
    return state, MOVE_LIMIT


def simulate(
    rules: Rules[Any, State, Any, Any],
    starts: Sequence[State],
    seed: int | str,
    runs: range,
    opened: bool = False,
    length: Callable[[State], int] | None = None,
) -> Results:
    """Run n takes its turn among `starts` and has dice of its own, so runs can be split up at will.

    `starts` come from `rules.begin`, or with `opened` from a match that is under way.
    """
    wins, draws, unfinished, moves, lead = [0, 0], 0, 0, 0, 0
    lengths: Counter[int] = Counter()
    for run in runs:
        dice = SeededDice(f"{seed}/{run}")
        start = starts[run % len(starts)]
        end, made = play_out(rules, start if opened else rules.open(start, dice).state, dice)
        standing = rules.standing(end)
        moves += made
        lead += standing.score[0] - standing.score[1]
        lengths[length(end) if length else made] += 1
        if standing.status == "live":
            unfinished += 1
        elif standing.winner is None:
            draws += 1
        else:
            wins[standing.winner] += 1
    return Results(len(runs), (wins[0], wins[1]), draws, unfinished, moves, lengths, lead)


def combined(parts: Iterable[Results]) -> Results:
    total = Results()
    for part in parts:
        total = Results(
            total.matches + part.matches,
            (total.wins[0] + part.wins[0], total.wins[1] + part.wins[1]),
            total.draws + part.draws,
            total.unfinished + part.unfinished,
            total.moves + part.moves,
            Counter(total.lengths) + Counter(part.lengths),
            total.lead + part.lead,
        )
    return total


def margin_of_error(hits: int, runs: int) -> float:
    """How far the true chance may lie from hits / runs: the far end of Wilson's 95% interval."""
    z, share = 1.96, hits / runs
    centre = (hits + z * z / 2) / (runs + z * z)
    half = z * sqrt(runs * share * (1 - share) + z * z / 4) / (runs + z * z)
    return abs(centre - share) + half
