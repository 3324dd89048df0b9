"""Brings sheets into a fight. What the rules use is copied, so that later edits change nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, cast

from combat.castes import castes_of, dice_of
from combat.models import Body, Steed, Warrior
from rulebook.gorean.commands import Arrive, HandOver
from rulebook.gorean.house import FightRules
from rulebook.gorean.muster import MOST_FIGHTERS
from rulebook.gorean.scenes import SCENES, Scene
from rulebook.gorean.setup import Beast, Combatant, FightSetup, SteedKind, Terms
from rulebook.gorean.state import Fight
from rulebook.words import Refused, listed
from stormcourt.clubs.access import Visitor, fetch, require
from stormcourt.clubs.keys import digest, new_id
from stormcourt.clubs.models import Club, Role
from stormcourt.clubs.sheets import exposed_sheets
from stormcourt.matches import play
from stormcourt.matches.actors import actor_in
from stormcourt.matches.game import games
from stormcourt.matches.models import Match
from stormcourt.matches.timeline import Position, position_of


@dataclass(frozen=True)
class Entry:
    """One warrior's part. With no `place` or `steed` the scene decides; an empty `steed` is on foot."""

    __pydantic_config__ = {"extra": "forbid"}

    warrior: str
    side: Literal[0, 1]
    place: str = ""
    steed: str | None = None
    ambush: bool = False
    surprise: bool = False
    watchful: bool = False


class Muster(NamedTuple):
    fighters: tuple[Combatant, ...]
    sheets: list[Body]

    @property
    def names(self) -> dict[str, str]:
        return {sheet.id: sheet.name for sheet in self.sheets}


class Plan(NamedTuple):
    setup: FightSetup
    names: dict[str, str]
    sheets: list[Body]


class Newcomers(dict[str, str]):
    """Names that come from the club's sheets, which no request can forge."""


def beast(steed: Steed) -> Beast:
    return Beast(steed.id, cast(SteedKind, steed.kind), steed.hit_points, steed.damage, steed.rope)


def muster(club: Club, scene: Scene, entries: Sequence[Entry]) -> Muster:
    if len(entries) > MOST_FIGHTERS:
        raise Refused(f"A fight holds at most {MOST_FIGHTERS} fighters.")
    ids = [each for entry in entries for each in (entry.warrior, entry.steed) if each]
    if not all(each.isascii() and each.isalpha() for each in ids):
        raise Refused("A warrior or steed is named by the id of its sheet.")
    warriors, steeds, castes = club.warriors.in_bulk(ids), club.steeds.in_bulk(ids), castes_of(club)
    stables = defaultdict(list)
    for own in club.steeds.filter(rider__in=warriors).order_by("name"):
        if not own.unfit and own.id not in steeds:
            stables[own.rider_id].append(own)
    fighters, sheets = [], []
    for entry in entries:
        warrior = warriors.get(entry.warrior)
        if warrior is None or (entry.steed and entry.steed not in steeds):
            raise Refused("The club has no such warrior or steed.")
        chosen = entry.steed is not None
        steed = steeds.get(entry.steed) if chosen else _usual_steed(stables[warrior.id], scene, entry.place)
        for sheet in filter(None, (warrior, steed)):
            if sheet.unfit:
                raise Refused(f"{sheet} is {sheet.unfit}, and cannot fight until the sheet says otherwise.")
            sheets.append(sheet)
        fighters.append(_combatant(warrior, dice_of(warrior, castes), steed, entry, scene))
    return Muster(tuple(fighters), sheets)


def _usual_steed(stable: list[Steed], scene: Scene, place: str) -> Steed | None:
    """A tarn where there is sky, or else whatever can be ridden there."""
    places = [each for each in scene.places if place in ("", each.id) and not each.on_foot_only]
    tarns = [
        steed for steed in stable if steed.breed.flies and any(each.sky for each in scene.places) and places
    ]
    beasts = [steed for steed in stable if not steed.breed.flies and not all(each.sky for each in places)]
    return next(iter(tarns + beasts), None)


def _combatant(warrior: Warrior, dice: int, steed: Steed | None, entry: Entry, scene: Scene) -> Combatant:
    mount = beast(steed) if steed else None
    return Combatant(
        warrior.id,
        entry.side,
        entry.place or scene.start_of(entry.side, mount).id,
        dice,
        warrior.hit_points,
        warrior.damage,
        warrior.home_stone,
        tuple(warrior.trainings),
        tuple(warrior.weapons),
        warrior.arrows,
        warrior.bolts,
        warrior.spears,
        warrior.bolas,
        mount,
        player=warrior.owner_id is not None,
        # A squad may be named after someone, and the log holds no names.
        squad=warrior.squad and digest(warrior.squad)[:12],
        ambush=entry.ambush,
        surprise=entry.surprise,
        watchful=entry.watchful,
    )


class Exposed(Refused):
    """A sheet is more private than the fight, and nobody has confirmed that it may be shown."""


def check_exposure(sheets: list[Body], visibility: str, confirmed: bool) -> None:
    if not confirmed and (exposed := exposed_sheets(sheets, visibility)):
        names = [sheet.name for sheet in exposed[:3]] + [f"{len(exposed) - 3} more"] * (len(exposed) > 3)
        raise Exposed(
            f"Whoever sees this fight will see the name and numbers of {listed(names)}, whose sheets are "
            "more private. Confirm that they may be shown, or make the fight private."
        )


def _shared(values: set[str]) -> str:
    return next(iter(values)) if len(values) == 1 else ""


def _side_names(sides: list[list[Warrior]]) -> list[str]:
    """Home Stones where they tell the sides apart; otherwise the squad, or the first fighter."""
    homes = [_shared({each.home_stone for each in side}) for side in sides]
    if all(homes) and homes[0] != homes[1]:
        return homes
    return [
        _shared({each.squad for each in side}) or (side[0].name + " and company" * (len(side) > 1))
        for side in sides
    ]


def draw_up(
    club: Club,
    scene: Scene,
    entries: Sequence[Entry],
    *,
    house: FightRules,
    terms: Terms = "wounds",
    host_city: str = "",
    side_names: tuple[str, str] = ("", ""),
) -> Plan:
    """A fight that has not been started. In a duel the sides are the two warriors."""
    mustered = muster(club, scene, entries)
    warriors = {sheet.id: sheet for sheet in mustered.sheets if isinstance(sheet, Warrior)}
    men = [[warriors[entry.warrior] for entry in entries if entry.side == side] for side in (0, 1)]
    if not all(men):
        raise Refused("Each side needs at least one fighter.")
    sides = (men[0][0].id, men[1][0].id) if len(entries) == 2 else (new_id(), new_id())
    called = zip(sides, side_names, _side_names(men), strict=True)
    names = {side: given or usual for side, given, usual in called} | mustered.names
    if not host_city and any(place.within_walls for place in scene.places):
        host_city = _shared({each.home_stone for each in men[0]})
    return Plan(
        FightSetup(sides, scene.places, mustered.fighters, house, host_city, terms), names, mustered.sheets
    )


def start_fight(
    club: Club, user: Visitor, plan: Plan, *, visibility: str, confirmed: bool = False, **settings: Any
) -> Match:
    """`settings` are those of `start_match`."""
    require(user, club, Role.ORGANISER)
    check_exposure(plan.sheets, visibility, confirmed)
    settings |= {"sides": plan.setup.sides, "names": plan.names, "visibility": visibility}
    return play.start_match(games()["combat"], club, actor_in(club, user), plan.setup, **settings)


def start_duel(
    first: Warrior,
    second: Warrior,
    house: FightRules,
    visibility: str,
    user: Visitor,
    terms: Terms = "wounds",
    **settings: Any,
) -> Match:
    """On foot, on level ground. The caller has had it confirmed that both sheets may be shown."""
    entries = [Entry(first.id, 0, steed=""), Entry(second.id, 1, steed="")]
    plan = draw_up(first.club, SCENES["duel"], entries, house=house, terms=terms)
    return start_fight(first.club, user, plan, visibility=visibility, confirmed=True, **settings)


def fetch_fight(user: Visitor, match_id: str) -> Match:
    return fetch(user, Match.objects.filter(game="combat"), match_id, Role.ORGANISER)


def hand_over(sheet: Body, user: Visitor) -> None:
    """Tells the live fights of a warrior who has been given a player, so that nobody consents for him."""
    live = sheet.club.matches.filter(game="combat", status=Match.Status.LIVE, names__has_key=sheet.id)
    for match in live if sheet.owner_id and isinstance(sheet, Warrior) else ():
        fighter = position_of(match).state.fighters.get(sheet.id)
        if fighter and not fighter.sheet.player:
            play.play(match, actor_in(sheet.club, user), match.seq, HandOver(sheet.id))


def scene_in(fight: Fight) -> Scene:
    """The fight's ground, on which latecomers start where their side did."""
    began = [
        min((it for it in fight.setup.fighters if it.side == side), key=lambda it: it.steed is not None).place
        for side in (0, 1)
    ]
    return Scene("", "", fight.setup.places, (began[0], began[1]))


def bring_in(
    match: Match, user: Visitor, expected_seq: int, entries: Sequence[Entry], confirmed: bool = False
) -> Position:
    require(user, match.club, Role.ORGANISER)
    mustered = muster(match.club, scene_in(position_of(match).state), entries)
    check_exposure(mustered.sheets, match.visibility, confirmed)
    command = games()["combat"].codec.command.dump_python(Arrive(mustered.fighters), mode="json")
    form = {"newcomers": Newcomers(mustered.names)}
    return play.play(match, actor_in(match.club, user), expected_seq, command, form=form)
