"""One person's choices, each with its dice, the reason for each extra side, and its odds."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from combat.board import awaited_words, with_escaped_names
from combat.commentary import in_a_sentence, reasons
from rulebook.gorean import cavalry, options, prospects
from rulebook.gorean import commands as c
from rulebook.gorean.attacks import WEAPON_NAMES
from rulebook.gorean.events import Asked
from rulebook.gorean.policy import policy
from rulebook.gorean.prospects import Prospect
from rulebook.gorean.state import MISSILES, Fight, Fighter
from rulebook.words import mention
from stormcourt.matches.game import Desk
from stormcourt.pages.jinja import render_part

#: By a command's tag: its label, and the section of the rules that explains it.
_LABELS = {
    "charge": ("Charge", "cavalry"),
    "move": ("To {place}", "places-and-turns"),
    "flee": ("Flee the field", "places-and-turns"),
    "wait": ("Hold ground", "places-and-turns"),
    "set_spear": ("Set spear at a {aim}", "set-spears"),
    "pull_down": ("Pull down {target}", "pull-down"),
    "free": ("Free {target}", "missiles"),
    "remount": ("Mount {steed}", "remounting"),
    "dismount": ("Dismount", "cavalry"),
    "break_out": ("Break out to {place}", "breaking-out"),
    "escape": ("Escape", "escape-and-pursuit"),
    "race": ("Race on", "escape-and-pursuit"),
    "rescue": ("Snatch up {target}", "rescue-and-capture"),
    "name_capture": ("Name for capture", "rescue-and-capture"),
    "capture": ("Roll to capture {target}", "rescue-and-capture"),
    "approach": ("Approach the tarn", "the-tarn-trial"),
    "retreat": ("Get out of range", "the-tarn-trial"),
    "control_tarn": ("Control the tarn", "the-tarn-trial"),
    "take_back_consent": ("Take back {fighter}’s consent", "rescue-and-capture"),
    "give_up_chase": ("{fighter} gives up the chase", "escape-and-pursuit"),
    "accept_death": ("Accept {fighter}’s death", "death"),
    "skip_turn": ("Skip this absent player", "rulings"),
}
#: By kind of question: what is asked, the words for yes and for no, and the section of the rules.
_QUESTIONS = {
    "counter_charge": ("{about} is charging. Charge back?", "Counter-charge", "Stand", "cavalry"),
    "spikes": ("{about} is charging the spikes. Strike?", "Strike", "Hold the blow", "set-spears"),
    "pursue": ("{about} is getting away. Pursue?", "Pursue", "Let them go", "escape-and-pursuit"),
    "rescue": ("{about} is falling. Dive?", "Dive", "Do not dive", "wounded-tarns-and-falls"),
    "consent": ("May {about} roll to capture {who}?", "Yes, I consent", "No", "rescue-and-capture"),
    "death": ("The GM has ruled it fatal. Does {who} die?", "Yes, dead", "No, only out", "death"),
    "fate": ("What becomes of {who}?", "", "", "death"),
    "truce": ("{about} calls for a truce.", "Accept", "Refuse", "truce-surrender-and-quarter"),
    "surrender": ("{about} offers surrender.", "Accept", "Refuse", "truce-surrender-and-quarter"),
    "quarter": ("{about} offers quarter.", "Take it and yield", "Fight on", "truce-surrender-and-quarter"),
}
_FATES = {"dead": "Dead", "out": "Alive, but out of the fight", "fighting": "Alive, and fights on"}
#: Shown at once. Other manoeuvres are folded away unless there is nobody to attack.
_PRESSING = (
    c.Approach,
    c.ControlTarn,
    c.Retreat,
    c.Race,
    c.Capture,
    c.PullDown,
    c.Free,
    c.Remount,
    c.BreakOut,
    c.Escape,
)


class Choice(NamedTuple):
    command: c.Command
    label: str
    topic: str
    #: The dice and the reason for each extra side; then the odds; then any warning.
    notes: list[str]
    sensible: bool = False


class Aimed(NamedTuple):
    """Enemies against whom every choice rolls alike, so that one list of buttons serves them all."""

    targets: list[Fighter]
    main: list[Choice]
    other: list[Choice]


def draw_controls(desk: Desk[Fight]) -> Markup:
    fight, sensible = desk.state, policy(desk.state)
    context: dict[str, object] = {
        "awaited": awaited_words(fight),
        "asides": _choices(desk, options.interjections(fight) if not fight.end else (), None),
        "question": None,
        "turn": None,
    }
    if fight.questions:
        if answers := _choices(desk, options.answers(fight, fight.questions[0]), sensible):
            context["question"] = (*_question(fight.questions[0]), answers)
    elif not fight.end and desk.may(c.Wait(fight.turn)):
        context["turn"] = _turn(desk, fight.fighters[fight.turn], sensible)
    awaited = fight.waiting_for
    players = any(each.sheet.player and each.present for each in fight.fighters.values())
    html = render_part(
        "combat/controls.html",
        desk=desk,
        fight=fight,
        to_next_player=desk.who.referee and players and awaited and not awaited.sheet.player,
        mention=mention,
        choose=_target_options,
        everyone=_everyone,
        **context,
    )
    return with_escaped_names(html, desk.names)


def _question(question: Asked) -> tuple[str, str]:
    text, *_, topic = _QUESTIONS[question.kind]
    text = text.format(who=mention(question.fighter), about=mention(question.about))
    return text + " It is for the whole side." * question.whole_side, topic


def _turn(desk: Desk[Fight], fighter: Fighter, sensible: c.Command | None) -> dict[str, object]:
    fight = desk.state
    enemies = fight.enemies(fighter) if not fighter.chase else []
    favourite = getattr(sensible, "target", "")
    enemies.sort(key=lambda it: (it.id != favourite, it.id not in fighter.foes))
    aimed = _aimed(fight, fighter, enemies, sensible)
    rest = [it for it in options.manoeuvres(fight, fighter) if desk.may(it)]
    offers = [it for it in rest if isinstance(it, c.Offer)]
    manoeuvres = _choices(desk, (it for it in rest if not isinstance(it, c.Offer)), sensible)
    pressing = [it for it in manoeuvres if it.sensible or isinstance(it.command, _PRESSING)]
    return {
        "fighter": fighter,
        "aimed": aimed,
        "pressing": pressing,
        "manoeuvres": [it for it in manoeuvres if it not in pressing],
        "offers": offers,
        "quarter": enemies if offers else [],
        "skips": _choices(desk, options.skips(fight), None),
    }


def _aimed(fight: Fight, fighter: Fighter, enemies: list[Fighter], sensible: c.Command | None) -> list[Aimed]:
    groups: dict[object, Aimed] = {}
    for enemy in enemies:
        actions = [it for it in options.actions_against(fight, fighter, enemy) if not isinstance(it, c.Offer)]
        if not actions:
            continue
        rolls = [roll and roll[:2] for it in actions for roll in [prospects.prospect(fight, it)]]
        reception = isinstance(actions[0], c.Charge) and cavalry.reception(enemy)
        alike = (*rolls, enemy.place.id, enemy.on_foot, reception and _reply(fight, fighter, enemy))
        if alike not in groups:
            groups[alike] = _sorted_out([_choice(fight, it, sensible) for it in actions])
        groups[alike].targets.append(enemy)
    return list(groups.values())


def _sorted_out(choices: list[Choice]) -> Aimed:
    """Hand weapons all roll alike, so only the first is shown at once."""
    group, armed = Aimed([], [], []), False
    for choice in choices:
        command = choice.command
        in_hand = isinstance(command, c.Attack) and command.weapon not in (*MISSILES, "goad")
        minor = getattr(command, "aim", "mount") == "mount" or (in_hand and armed)
        (group.other if minor and not choice.sensible else group.main).append(choice)
        armed = armed or in_hand
    return group


def _choices(desk: Desk[Fight], commands: Iterable[c.Command], sensible: c.Command | None) -> list[Choice]:
    return [_choice(desk.state, command, sensible) for command in commands if desk.may(command)]


def _choice(fight: Fight, command: c.Command, sensible: c.Command | None) -> Choice:
    roll = prospects.prospect(fight, command) if isinstance(command, c.Action | c.Answer) else None
    notes = _notes(roll) if roll else []
    if isinstance(command, c.Charge):
        rider, target = fight.fighters[command.fighter], fight.fighters[command.target]
        notes += ["The barricade will stop it"] * target.place.barricade + [_reply(fight, rider, target)]
    elif isinstance(command, c.NameCapture):
        notes.append("The roll comes next turn, and only with consent")
    elif isinstance(command, c.Attack) and (left := fight.fighters[command.fighter].supply(command.weapon)):
        notes[0] += f" · {left} left"
    return Choice(command, *_label(fight, command), list(filter(None, notes)), command == sensible)


def _notes(roll: Prospect) -> list[str]:
    chances = [f"{outcome} {float(chance):.1%}" for outcome, chance in roll.chances]
    mean = [f"averages {roll.mean_points:.2f}"] if roll.mean_points else []
    return [" · ".join([f"2d{roll.sides}", *reasons(roll.increases)]), " · ".join(chances + mean)]


def _reply(fight: Fight, rider: Fighter, target: Fighter) -> str:
    manner = cavalry.reception(target)
    if manner is None:
        return ""
    reply = prospects.blow(fight, target, rider, manner)
    met = {
        "charge": "May be counter-charged",
        "set_spear": "Met by a set spear",
        "spikes": "Met at the spikes",
    }
    return f"{met[manner]}: 2d{reply.sides}, {float(reply.chances[0][1]):.1%} to hit"


def _label(fight: Fight, command: c.Command) -> tuple[str, str]:
    at_mount = " at the mount" * (getattr(command, "aim", "") == "mount")
    in_chat = " (said in chat)" * (getattr(command, "via", "") == "chat")
    match command:
        case c.Attack(weapon=weapon):
            topic = (
                "missiles" if weapon in MISSILES else "the-tarn-trial" if fight.setup.trial else "infantry"
            )
            return WEAPON_NAMES[weapon].capitalize() + at_mount, topic
        case c.DecideFate(fate=fate):
            return _FATES[fate], "death"
        case c.Answer(via="closed"):
            return "No answer: close it as no", ""
        case c.Answer(yes=yes):
            words = _QUESTIONS[fight.questions[0].kind][1 if yes else 2]
            return (f"Record {'yes' if yes else 'no'}" if in_chat else words) + at_mount + in_chat, ""
    label, topic = _LABELS[command.type]
    values = {name: mention(getattr(command, name, "")) for name in ("fighter", "target", "steed")}
    place = (
        in_a_sentence(fight.places[command.place].name) if isinstance(command, c.Move | c.BreakOut) else ""
    )
    if isinstance(command, c.NameCapture) and not fight.fighters[command.target].present:
        label = "Name {target} for capture"
    label = label.format(**values, place=place, aim=getattr(command, "aim", ""))
    return label + at_mount * isinstance(command, c.Charge) + in_chat, topic


def _target_options(targets: list[Fighter]) -> Markup:
    """Ids are plain letters, and names are escaped as they are filled in."""
    return Markup("".join([f'<option value="{it.id}">{mention(it.id)} ({it.left} left)' for it in targets]))


def _everyone(fight: Fight) -> Markup:
    ids = [*fight.fighters, *(steed.id for steed in fight.steeds())]
    return Markup("".join([f'<option value="{id}">{mention(id)}' for id in ids]))
