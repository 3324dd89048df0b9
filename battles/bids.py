"""The Long Game's list of bids, each with the chance that the exchange fells someone."""

from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup

from rulebook.battles import odds, policy
from rulebook.battles.raids import matchup, most_bid
from rulebook.battles.state import Raid, State
from rulebook.herowars.contests import PAIRS
from stormcourt.pages.jinja import percent, render_part

#: Past this, bids are listed in steps and any other can be typed.
MOST_LISTED = 50


def draw_bids(state: State, raid: Raid, ability: str = "") -> Markup:
    best, most = policy.attack(state, raid, ability).bid, most_bid(raid)
    bids = sorted({best, most, *range(1, most, 1 + (most - 1) // MOST_LISTED)})
    choices = [
        f'<option value="{bid}"{" selected" if bid == best else ""}>{bid}: {said}</option>'
        for bid, said in zip(bids, _chances(state, raid, ability, bids), strict=True)
    ]
    return render_part(
        "battles/controls/bids.html",
        ability=matchup(state, raid, ability)[0].ability,
        choices=Markup("".join(choices)),
        most=most if len(bids) < most else 0,
    )


def _chances(state: State, raid: Raid, ability: str, bids: Sequence[int]) -> list[str]:
    held = float(odds.breath_chance(state, raid, attacking=True))
    return [
        _said(held, counts["one_struck"] + counts["two_struck"], counts["captured"])
        for counts in odds.attack_counts(state, ability, bids)
    ]


@lru_cache(maxsize=8192)
def _said(held: float, strikes: int, captures: int) -> str:
    strike, capture = (percent(held * count / PAIRS) for count in (strikes, captures))
    return Markup("strike {}, capture {}").format(strike, capture)
