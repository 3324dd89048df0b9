"""One ability helps another. An augment's size is its bonus, or half its edge."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache

from rulebook.herowars.contests import PAIRS, Outcome, outcome_counts
from rulebook.limits import check_number

MAX_SIZE = 200
EDGE_PER_SIZE = 2

#: How many times the bonus each outcome gives.
EFFECTS: dict[Outcome, int] = {
    "complete_victory": 2,
    "major_victory": 2,
    "minor_victory": 1,
    "marginal_victory": 1,
    "tie": 0,
    "mutual_defeat": -1,
    "marginal_defeat": -1,
    "minor_defeat": -1,
    "major_defeat": -2,
    "complete_defeat": -2,
}


def resistance(size: int, penalty: int = 0) -> int:
    return 5 * size + penalty


def boldest_size(rating: int) -> int:
    """The first size whose resistance is above the rating. Nothing larger is worth trying."""
    return min(max(rating, 0) // resistance(1) + 1, MAX_SIZE)


def check_size(size: int) -> None:
    check_number(size, "An augment's bonus", 1, MAX_SIZE)


def flat_bonus(rating: int) -> int:
    """The rating ÷ 10, halves up."""
    return max(rating + 5, 0) // 10


def augment_odds(rating: int, size: int, penalty: int = 0) -> dict[int, Fraction]:
    """The chance of each effect, best first."""
    counts: Counter[int] = Counter()
    for outcome, count in outcome_counts(rating, resistance(size, penalty)):
        counts[EFFECTS[outcome] * size] += count
    return {effect: Fraction(count, PAIRS) for effect, count in counts.items() if count}


@lru_cache(maxsize=4096)
def expected_gain(rating: int, size: int, penalty: int = 0) -> float:
    counts = outcome_counts(rating, resistance(size, penalty))
    return size * sum(EFFECTS[outcome] * count for outcome, count in counts) / PAIRS


@lru_cache(maxsize=4096)
def best_size(rating: int, penalty: int = 0) -> int:
    """The size with the best expected gain, or 0 where every size loses on average."""
    sizes = range(boldest_size(rating) + 1)
    return max(sizes, key=lambda size: expected_gain(rating, size, penalty))
