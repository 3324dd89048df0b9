"""Everything that can happen. Events carry their outcomes, so a replay needs no rules."""

from dataclasses import dataclass
from typing import Literal

from rulebook.battles.commands import Aim, Departure, Ending, Offence, Verdict
from rulebook.battles.setup import Kind, Player
from rulebook.battles.stored import Stored
from rulebook.herowars.contests import Contest, Outcome, Result

#: The two parties to a raid with dice.
RAIDER, FYRD = 0, 1

Post = Literal["fyrd", "heroes", "both"]
RaidEnding = Ending | Literal["driven_off", "tie", "breathless", "stopped"]
How = Literal["struck", "captured", "out_of_court", "strayed", "seized_early", "ruling"]
Finish = Literal["nobody_left", "no_fyrd", "no_heroes", "seasons", "conceded", "forfeit", "abandoned"]


@dataclass(frozen=True, slots=True)
class Rated(Stored):
    """A rating with what went into it."""

    ability: str
    base: int
    hurts: int = 0
    numbers: int = 0
    foes: int = 0
    augments: int = 0

    @property
    def total(self) -> int:
        return self.base - self.hurts + self.numbers + self.foes + self.augments


@dataclass(frozen=True, slots=True)
class Stance(Stored):
    attack: Rated
    defence: Rated


@dataclass(frozen=True, slots=True)
class Boost(Stored):
    """One augment, and who rolled it (nobody for a fyrd in unison). A flat one has no contest."""

    party: int
    by: str
    ability: str
    aids: Aim | Literal["both"]
    size: int
    effect: int
    contest: Contest | None = None


@dataclass(frozen=True, slots=True)
class StaminaTest(Stored):
    player: str
    rating: int
    face: int
    result: Result
    hurt: bool


@dataclass(frozen=True, slots=True)
class Opened(Stored):
    first: str
    chooser: str | None
    tossed: bool
    type: Literal["opened"] = "opened"


@dataclass(frozen=True, slots=True)
class SeasonBegan(Stored):
    """`calls` are the line-ups to be named, in order."""

    season: int
    raiders: str
    raids: int
    calls: tuple[tuple[str, Post], ...]
    type: Literal["season_began"] = "season_began"


@dataclass(frozen=True, slots=True)
class TurnPassed(Stored):
    """The other team raids within the same season."""

    raiders: str
    type: Literal["turn_passed"] = "turn_passed"


@dataclass(frozen=True, slots=True)
class LinedUp(Stored):
    team: str
    fyrd: tuple[str, ...]
    heroes: tuple[str, ...]
    support: int | None = None
    type: Literal["lined_up"] = "lined_up"


@dataclass(frozen=True, slots=True)
class Tired(Stored):
    tests: tuple[StaminaTest, ...]
    type: Literal["tired"] = "tired"


@dataclass(frozen=True, slots=True)
class Evaluated(Stored):
    team: str
    boost: Boost
    type: Literal["evaluated"] = "evaluated"


@dataclass(frozen=True, slots=True)
class SteppedIn(Stored):
    raider: str
    stances: tuple[Stance, Stance]
    breath: int
    boosts: tuple[Boost, ...]
    type: Literal["stepped_in"] = "stepped_in"


@dataclass(frozen=True, slots=True)
class SquaredUp(Stored):
    """The action points with which the raider and the fyrd start a Long Game raid."""

    points: tuple[int, int]
    type: Literal["squared_up"] = "squared_up"


@dataclass(frozen=True, slots=True)
class Breathed(Stored):
    raider: str
    contest: Contest
    held: bool
    type: Literal["breathed"] = "breathed"


@dataclass(frozen=True, slots=True)
class Augmented(Stored):
    boost: Boost
    kind: Kind
    type: Literal["augmented"] = "augmented"


@dataclass(frozen=True, slots=True)
class Waited(Stored):
    type: Literal["waited"] = "waited"


@dataclass(frozen=True, slots=True)
class Attacked(Stored):
    """The attacker comes first in `rated` and in the contest."""

    party: int
    raider: str
    rated: tuple[Rated, Rated]
    contest: Contest
    bid: int = 0
    strike: bool = True
    type: Literal["attacked"] = "attacked"


@dataclass(frozen=True, slots=True)
class PointOffered(Stored):
    party: int
    type: Literal["point_offered"] = "point_offered"


@dataclass(frozen=True, slots=True)
class PointSpent(Stored):
    party: int
    player: str
    contest: Contest
    type: Literal["point_spent"] = "point_spent"


@dataclass(frozen=True, slots=True)
class PointKept(Stored):
    party: int
    type: Literal["point_kept"] = "point_kept"


@dataclass(frozen=True, slots=True)
class Exchanged(Stored):
    """The raider's and the fyrd's action points, and who acts next."""

    before: tuple[int, int]
    points: tuple[int, int]
    turn: int
    type: Literal["exchanged"] = "exchanged"


@dataclass(frozen=True, slots=True)
class LineBroke(Stored):
    type: Literal["line_broke"] = "line_broke"


@dataclass(frozen=True, slots=True)
class RaidEnded(Stored):
    """`struck` holds all who fall to the raider, and `outcome` is his side of the deciding contest."""

    raider: str
    ending: RaidEnding
    struck: tuple[str, ...] = ()
    grabbed: tuple[str, ...] = ()
    catchers: tuple[str, ...] = ()
    lead: str = ""
    outcome: Outcome | None = None
    type: Literal["raid_ended"] = "raid_ended"


@dataclass(frozen=True, slots=True)
class Retaken(Stored):
    """The raid under way does not count."""

    type: Literal["retaken"] = "retaken"


@dataclass(frozen=True, slots=True)
class Fouled(Stored):
    """A player falls outside a raid's own result."""

    player: str
    how: How
    by: str = ""
    type: Literal["fouled"] = "fouled"


@dataclass(frozen=True, slots=True)
class Eliminated(Stored):
    players: tuple[str, ...]
    how: How
    type: Literal["eliminated"] = "eliminated"


@dataclass(frozen=True, slots=True)
class Scored(Stored):
    team: str
    points: int
    type: Literal["scored"] = "scored"


@dataclass(frozen=True, slots=True)
class Wiped(Stored):
    """This team's fyrd is gone."""

    team: str
    by: str
    rescue: bool
    type: Literal["wiped"] = "wiped"


@dataclass(frozen=True, slots=True)
class Rescued(Stored):
    """Without a player, the rescue was declined."""

    team: str
    player: str
    by: str = ""
    type: Literal["rescued"] = "rescued"


@dataclass(frozen=True, slots=True)
class Judged(Stored):
    player: str
    offence: Offence
    verdict: Verdict
    reason: str
    type: Literal["judged"] = "judged"


@dataclass(frozen=True, slots=True)
class Departed(Stored):
    player: str
    why: Departure
    type: Literal["departed"] = "departed"


@dataclass(frozen=True, slots=True)
class Arrived(Stored):
    team: str
    player: Player
    hero: bool = False
    type: Literal["arrived"] = "arrived"


@dataclass(frozen=True, slots=True)
class Ruled(Stored):
    """Comes before the events that carry the ruling out."""

    reason: str
    type: Literal["ruled"] = "ruled"


@dataclass(frozen=True, slots=True)
class Returned(Stored):
    player: str
    fyrd: bool
    hero: bool
    type: Literal["returned"] = "returned"


@dataclass(frozen=True, slots=True)
class Substituted(Stored):
    player: str
    replacement: str
    type: Literal["substituted"] = "substituted"


@dataclass(frozen=True, slots=True)
class RaidsSet(Stored):
    team: str
    made: int
    allowed: int
    type: Literal["raids_set"] = "raids_set"


@dataclass(frozen=True, slots=True)
class HurtsSet(Stored):
    player: str
    hurts: int
    type: Literal["hurts_set"] = "hurts_set"


@dataclass(frozen=True, slots=True)
class Modified(Stored):
    party: int
    aids: Aim
    amount: int
    action: bool
    type: Literal["modified"] = "modified"


@dataclass(frozen=True, slots=True)
class Ended(Stored):
    winner: str | None
    why: Finish
    type: Literal["ended"] = "ended"


Event = (
    Opened
    | SeasonBegan
    | TurnPassed
    | LinedUp
    | Tired
    | Evaluated
    | SteppedIn
    | SquaredUp
    | Breathed
    | Augmented
    | Waited
    | Attacked
    | PointOffered
    | PointSpent
    | PointKept
    | Exchanged
    | LineBroke
    | RaidEnded
    | Retaken
    | Fouled
    | Eliminated
    | Scored
    | Wiped
    | Rescued
    | Judged
    | Departed
    | Arrived
    | Ruled
    | Returned
    | Substituted
    | RaidsSet
    | HurtsSet
    | Modified
    | Ended
)
