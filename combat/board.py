"""The picture of a fight: whose turn it is, the last dice, and the places from sky to ground."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup, escape

from combat.commentary import deed, faces_of, reasons
from rulebook.gorean import events as e
from rulebook.gorean.attacks import WEAPON_NAMES
from rulebook.gorean.effects import surrounded
from rulebook.gorean.setup import Place
from rulebook.gorean.standing import strengths
from rulebook.gorean.state import IN_THE_FIGHT, MISSILES, Fight, Fighter, Mount
from rulebook.gorean.trial import GOAD_POINTS
from rulebook.words import mention, with_names
from stormcourt.matches.game import Scene
from stormcourt.pages.jinja import counted, render_part

RIBBON = 8
#: With more fighters than this, cards are drawn small.
CROWD = 20
_ON_THE_FIELD = IN_THE_FIGHT | {"bound", "captive"}
_AWAITED = {
    "counter_charge": "to meet the charge",
    "spikes": "to meet the charge",
    "pursue": "to pursue or not",
    "rescue": "to dive or not",
    "consent": "to give or refuse consent",
    "death": "to accept or decline death",
    "truce": "to answer the call for a truce",
    "surrender": "to answer the surrender",
    "quarter": "to take or refuse quarter",
}


class Band(NamedTuple):
    place: Place
    look: str
    features: list[str]
    cards: tuple[Markup, Markup]
    loose: list[Mount]


def with_escaped_names(html: str, names: Mapping[str, str]) -> Markup:
    """Cards are drawn and cached with mentions, so that one pass at the end names everyone."""
    return Markup(with_names(str(html), {id: _escaped(name) for id, name in names.items()}))


@lru_cache(maxsize=10_000)
def _escaped(name: str) -> str:
    return str(escape(name))


def draw_board(scene: Scene[Fight]) -> Markup:
    fight, awaited = scene.state, scene.state.waiting_for
    rolls = [event for event in scene.events if isinstance(event, e.Struck | e.Checked)]
    blows = {it.target: it.points for it in rolls if isinstance(it, e.Struck)}
    cards: dict[tuple[str, int], list[str]] = defaultdict(list)
    gone, standing, mustered = [], [0, 0], [0, 0]
    few = len(fight.fighters) <= 4
    for each in fight.fighters.values():
        mustered[each.side] += 1
        standing[each.side] += each.status in IN_THE_FIGHT
        if few or each.status in _ON_THE_FIELD or each.id in blows:
            flags = each is awaited, fight.wounded(each), surrounded(fight, each), len(fight.fighters) > 2
            bird = bool(fight.setup.trial and each.side)
            cards[each.place.id, each.side].append(_card(each, blows.get(each.id, 0), *flags, bird))
        else:
            gone.append(each)
    html = render_part(
        "combat/board.html",
        size="few" if few else "crowd" if len(fight.fighters) > CROWD else "",
        awaited=awaited_words(fight),
        ribbon=() if fight.end else list(islice(_coming(fight), RIBBON)),
        turn=fight.turn,
        rolls=[(fight.fighters[it.fighter].side, deed(it), faces_of(it), _working(it)) for it in rolls[-3:]],
        forces=() if len(fight.fighters) == 2 else zip(standing, mustered, strengths(fight), strict=True),
        sides=scene.sides,
        bands=[_band(fight, place, cards) for place in top_down(fight.setup.places)],
        gone=gone,
        mention=mention,
        glyph=steed_glyph,
    )
    return with_escaped_names(html, scene.names)


def awaited_words(fight: Fight) -> str:
    fighter = fight.waiting_for
    if fighter is None:
        return ""
    who = mention(fighter.id) + "’s player" * fighter.sheet.player
    if not fight.questions:
        return f"Waiting for {who} to act"
    if fight.questions[0].kind == "fate":
        return f"Waiting for the GM to decide the fate of {mention(fighter.id)}"
    return f"Waiting for {who} {_AWAITED[fight.questions[0].kind]}"


def _coming(fight: Fight) -> Iterator[Fighter]:
    now = max(fight.position, 0)
    in_order = (fight.fighters[id] for id in fight.order[now:] + fight.order[:now])
    return (each for each in in_order if each.status in IN_THE_FIGHT)


def _working(roll: e.Struck | e.Checked) -> list[str]:
    return [f"2d{roll.sides}", *(reasons(roll.increases) if isinstance(roll, e.Struck) else ())]


def top_down(places: tuple[Place, ...]) -> list[Place]:
    return sorted(places, key=lambda place: (not place.sky, -place.feet if place.sky else -place.height))


def look_of(place: Place) -> str:
    if place.sky:
        return "sea-sky" if place.water_below else "sky"
    if place.spikes:
        return "stakes"
    if place.barricade:
        return "wall"
    if place.on_foot_only:  # The rules do not say what it is made of, so the name chooses the picture.
        name = place.name.casefold()
        return "ladders" if "ladder" in name else "water" if "boat" in name else "timber"
    return "town" if place.within_walls else "hill" if place.height > 0 else "meadow"


def features_of(place: Place) -> list[str]:
    flags = {
        f"{place.feet} feet{' over water' * place.water_below}": place.sky,
        f"height {place.height}": place.height and not place.sky,
        "open ground": place.open_ground,
        "barricade": place.barricade,
        "spikes": place.spikes,
        "within the walls": place.within_walls,
    }
    return [words for words, there in flags.items() if there]


def _band(fight: Fight, place: Place, cards: Mapping[tuple[str, int], list[str]]) -> Band:
    first, second = (Markup("".join(cards.get((place.id, side), ()))) for side in (0, 1))
    loose = [steed for steed in fight.loose.values() if steed.place == place.id]
    return Band(place, look_of(place), features_of(place), (first, second), loose)


def steed_glyph(kind: str) -> str:
    return kind.rpartition("_")[2]


def glyph(trainings: Sequence[str], weapons: Sequence[str]) -> str:
    """The arm that says most about a fighter."""
    telling = [arm for arm in ("crossbow", "bow", "bola", "lance") if arm in weapons]
    return next(iter(telling), "spear" if "spearman" in trainings or [*weapons] == ["spear"] else "sword")


@lru_cache(maxsize=8192)
def _card(
    fighter: Fighter, blow: int, awaited: bool, wounded: bool, hemmed_in: bool, melee: bool, bird: bool
) -> str:
    sheet = fighter.sheet
    chips = [*_conditions(fighter, wounded, hemmed_in)] if fighter.status == "fighting" else [fighter.status]
    if melee and fighter.foes:
        chips.append(f"v {mention(fighter.foes[0])}" + f" +{len(fighter.foes) - 1}" * (len(fighter.foes) > 1))
    return str(
        render_part(
            "combat/card.html",
            fighter=fighter,
            blow=blow,
            awaited=awaited,
            chips=chips,
            arm="tarn" if bird else glyph(sheet.trainings, sheet.weapons),
            mention=mention,
            glyph=steed_glyph,
        )
    )


def _conditions(fighter: Fighter, wounded: bool, hemmed_in: bool) -> Iterator[str]:
    chase, temper = fighter.chase, fighter.mount and fighter.mount.temper
    conditions = {
        "player": fighter.sheet.player,
        "wounded": wounded,
        "stunned": fighter.stunned,
        f"tangled: {counted(fighter.tangled, 'turn')}": fighter.tangled,
        "next turn spent": fighter.spent,
        "in ambush": fighter.ambush,
        "watchful": fighter.watchful,
        f"surprise: {counted(fighter.surprise, 'round')}": fighter.surprise,
        "above": fighter.above and fighter.flying,
        "spear set": fighter.spear_set,
        "unhorsed": fighter.unhorsed,
        "surrounded": hemmed_in,
        f"held by {len(fighter.gripped_by)}": fighter.gripped_by,
        "skittish": temper == "skittish",
        f"{fighter.extra_sides:+} sides": fighter.extra_sides,
        f"goaded: {fighter.goaded} of {GOAD_POINTS}": fighter.goaded,
        f"carried by {mention(fighter.carrier)}": fighter.carrier,
        "has consented": fighter.consents_to,
    }
    yield from (words for words, holds in conditions.items() if holds)
    if chase:
        yield (
            f"pursued: {chase.gains} gained, {chase.losses} lost"
            if chase.quarry == fighter.id
            else "pursuing"
        )
    for missile in MISSILES:
        if fighter.supply(missile) == 0 and missile.removeprefix("thrown_") in fighter.sheet.weapons:
            yield f"{WEAPON_NAMES[missile]} spent"
